//! The page's line to the engine: asks, cancels, and replaces a worker that has crashed.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures::{Stream, StreamExt};
use js_sys::Date;
use otolab_engine::impute::Downloaded;
use otolab_engine::{Error, Request, Result, registry};
use web_sys::File;

use super::capacity::Capacity;
use super::handle::{Handle, Launcher, launcher};
use super::message::{FromWorker, Opaque, StageOrder, ToWorker};
use super::pool::{Pool, Progress};

/// Showing progress takes a core from the workers, so it is told no more often than this.
const PROGRESS_PAUSE_MS: f64 = 150.0;

pub enum Event<T> {
    Progress(Progress),
    Partial(T),
    Reply(Result<T>),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Ticket(u32);

struct Asked {
    events: UnboundedSender<Event<Opaque>>,
    cancelled: bool,
    /// It has a part of its result to give, or was allowed to change the session, so even a cancel waits for its reply.
    has_result: bool,
    progress_told_ms: f64,
}

pub struct Link {
    launcher: Launcher,
    data_worker: RefCell<Option<Handle>>,
    pool: RefCell<Pool>,
    asked: RefCell<BTreeMap<u32, Asked>>,
    requests_made: Cell<u32>,
    on_data_lost: Box<dyn Fn(Error)>,
}

impl Link {
    /// `on_data_lost` is called when the data worker has crashed, and its successor has no file open.
    pub async fn connect(on_data_lost: impl Fn(Error) + 'static) -> Result<Rc<Self>> {
        let launcher = launcher().await.map_err(|_| {
            Error::Crashed("Otolab's engine did not load. Check the connection, then reload the page.".into())
        })?;
        let link = Rc::new_cyclic(|link: &std::rc::Weak<Self>| {
            let (link, pool_launcher) = (link.clone(), Launcher::from(launcher.clone()));
            let pool = Pool::new(Capacity::of_device(), move |slot| {
                let link = link.clone();
                Handle::launch(&pool_launcher, move |message| {
                    link.upgrade().inspect(|link| link.hear_compute_worker(slot, message));
                })
            });
            Self {
                launcher,
                data_worker: RefCell::default(),
                pool: RefCell::new(pool),
                asked: RefCell::default(),
                requests_made: Cell::default(),
                on_data_lost: Box::new(on_data_lost),
            }
        });
        Ok(link)
    }

    fn send<R: Request>(self: &Rc<Self>, request: &R) -> Result<(Ticket, UnboundedReceiver<Event<Opaque>>)> {
        let body = Opaque::encode(request)?;
        let request = self.requests_made.replace(self.requests_made.get() + 1);
        let (events, receiver) = unbounded();
        let asked = Asked { events, cancelled: false, has_result: false, progress_told_ms: Date::now() };
        self.asked.borrow_mut().insert(request, asked);
        self.tell_data_worker(&ToWorker::Ask { request, name: registry::name_of::<R>().into(), body });
        Ok((Ticket(request), receiver))
    }

    /// The way to ask for a download, whose bytes stay with the browser.
    pub async fn ask_for_file(self: &Rc<Self>, request: &impl Request<Reply = Downloaded>) -> Result<File> {
        match self.send(request)?.1.collect::<Vec<_>>().await.pop() {
            Some(Event::Reply(file)) => Ok(file?.0.into()),
            _ => Err(Error::Cancelled),
        }
    }

    /// The events end with the reply.
    pub fn ask<R: Request>(
        self: &Rc<Self>,
        request: &R,
    ) -> Result<(Ticket, impl Stream<Item = Event<R::Reply>> + use<R>)> {
        let (ticket, receiver) = self.send(request)?;
        let events = receiver.map(|event| match event {
            Event::Progress(progress) => Event::Progress(progress),
            Event::Partial(reply) => {
                reply.decode().map_or_else(|error| Event::Reply(Err(error)), Event::Partial)
            }
            Event::Reply(reply) => Event::Reply(reply.and_then(Opaque::decode)),
        });
        Ok((ticket, events))
    }

    /// The request still replies: with `Error::Cancelled`, or with the part that it had finished.
    pub fn cancel(self: &Rc<Self>, Ticket(request): Ticket) {
        if let Some(asked) = self.asked.borrow_mut().get_mut(&request) {
            asked.cancelled = true;
            // The data worker may be too busy to answer, and stops at its next stage.
            if !asked.has_result {
                let _ = asked.events.unbounded_send(Event::Reply(Err(Error::Cancelled)));
            }
        }
        let closed = self.pool.borrow_mut().close(|order| order.request == request);
        closed.into_iter().for_each(|stage| self.refuse_stage(stage));
    }

    fn refuse_stage(self: &Rc<Self>, stage: u32) {
        self.tell_data_worker(&ToWorker::TaskEnded { stage, index: 0, output: Err(Error::Cancelled) });
    }

    fn tell_data_worker(self: &Rc<Self>, message: &ToWorker) {
        let link = self.clone();
        let launch = || Handle::launch(&self.launcher, move |message| link.hear_data_worker(message));
        self.data_worker.borrow_mut().get_or_insert_with(launch).post(message);
    }

    fn notify(&self, request: u32, event: Event<Opaque>) {
        if let Some(asked) = self.asked.borrow().get(&request) {
            let _ = asked.events.unbounded_send(event);
        }
    }

    fn tell_progress(&self, request: u32, progress: Progress) {
        if let Some(asked) = self.asked.borrow_mut().get_mut(&request)
            && Date::now() - asked.progress_told_ms >= PROGRESS_PAUSE_MS
        {
            asked.progress_told_ms = Date::now();
            let _ = asked.events.unbounded_send(Event::Progress(progress));
        }
    }

    fn is_wanted(&self, request: u32) -> bool {
        self.asked.borrow().get(&request).is_some_and(|asked| !asked.cancelled)
    }

    fn expect_result(&self, request: u32) {
        self.asked.borrow_mut().entry(request).and_modify(|asked| asked.has_result = true);
    }

    fn hear_data_worker(self: &Rc<Self>, message: FromWorker) {
        match message {
            FromWorker::Reply { request, reply } => {
                self.notify(request, Event::Reply(reply));
                self.asked.borrow_mut().remove(&request);
            }
            FromWorker::Partial { request, reply } => {
                self.expect_result(request);
                self.notify(request, Event::Partial(reply));
            }
            FromWorker::Stage(StageOrder { request, stage, .. }) | FromWorker::Confirm { request, stage }
                if !self.is_wanted(request) =>
            {
                self.refuse_stage(stage);
            }
            FromWorker::Stage(order) => {
                let request = order.request;
                let progress = self.pool.borrow_mut().begin(order);
                self.notify(request, Event::Progress(progress));
            }
            FromWorker::Confirm { request, stage } => {
                self.expect_result(request);
                let output = Ok(Opaque::from_bytes(&[]));
                self.tell_data_worker(&ToWorker::TaskEnded { stage, index: 0, output });
            }
            FromWorker::Crashed(cause) => {
                let error = crashed(&cause);
                self.data_worker.take();
                self.pool.borrow_mut().close(|_| true);
                (self.on_data_lost)(error.clone());
                for asked in self.asked.take().into_values() {
                    let _ = asked.events.unbounded_send(Event::Reply(Err(error.clone())));
                }
            }
            FromWorker::Output(_) => {}
        }
    }

    fn hear_compute_worker(self: &Rc<Self>, slot: usize, message: FromWorker) {
        let output = match message {
            FromWorker::Output(output) => output,
            FromWorker::Crashed(cause) => {
                self.pool.borrow_mut().end_worker(slot);
                Err(crashed(&cause))
            }
            _ => return,
        };
        let ended = self.pool.borrow_mut().task_ended(slot, output);
        if let Some(ended) = ended {
            self.tell_data_worker(&ended.message);
            self.tell_progress(ended.request, ended.progress);
        }
    }
}

fn crashed(cause: &str) -> Error {
    Error::Crashed(format!(
        "A background worker crashed and was replaced. Try again; if it crashes again, the job may be \
         too large for this device's memory. The worker said: {cause}"
    ))
}
