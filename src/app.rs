//! What all screens share: the open file, and the line to the engine.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::rc::Rc;

use futures::future::{LocalBoxFuture, Shared};
use futures::{FutureExt, StreamExt};
use leptos::prelude::*;
use leptos::task::spawn_local;
use otolab_cohort::{NO_THRESHOLDS, ReadOptions, limits};
use otolab_engine::data::{Demo, Filter, Open, Overview};
use otolab_engine::impute::Downloaded;
use otolab_engine::{Error, Request, Result};
use web_sys::{Blob, File};

use crate::browser;
use otolab_web::workers::{Event, Link};

/// All that it takes to open a file again: with other options, or after the data worker has crashed.
#[derive(Clone)]
struct Origin {
    name: String,
    contents: Blob,
    simulated: bool,
    options: ReadOptions,
    filter: String,
}

type Connecting = Shared<LocalBoxFuture<'static, Result<Rc<Link>>>>;

#[derive(Clone, Copy)]
pub struct App {
    /// Set anew whenever the file, the way it is read or the filter changes.
    pub overview: RwSignal<Option<Overview>>,
    /// The name of the file that is being read.
    pub opening: RwSignal<Option<String>>,
    /// Shown above every screen.
    pub problem: RwSignal<Option<String>>,
    /// A table that was refused for having no thresholds, with the message that said so.
    pub unmapped: RwSignal<Option<(File, String)>, LocalStorage>,
    origin: StoredValue<Option<Origin>, LocalStorage>,
    link: StoredValue<Option<Connecting>, LocalStorage>,
    kept: StoredValue<HashMap<TypeId, Box<dyn Any>>, LocalStorage>,
    owner: StoredValue<Owner>,
}

pub fn use_app() -> App {
    expect_context()
}

impl App {
    pub fn provide() -> Self {
        let app = Self {
            overview: RwSignal::default(),
            opening: RwSignal::default(),
            problem: RwSignal::default(),
            unmapped: RwSignal::new_local(None),
            origin: StoredValue::new_local(None),
            link: StoredValue::new_local(None),
            kept: StoredValue::new_local(HashMap::new()),
            owner: StoredValue::new(Owner::current().expect("the app is made inside a component")),
        };
        let connecting = Link::connect(move |error| spawn_local(app.recover(error)));
        app.link.set_value(Some(connecting.boxed_local().shared()));
        spawn_local(async move {
            app.report(app.link().await);
        });
        provide_context(app);
        app
    }

    /// The one value of its type, made on first use. It outlives the screen that asks for it.
    pub fn keep<T: Clone + 'static>(self, make: impl FnOnce() -> T) -> T {
        let key = TypeId::of::<T>();
        self.kept.with_value(|kept| kept.get(&key)?.downcast_ref().cloned()).unwrap_or_else(|| {
            let made = self.owner.get_value().with(make);
            self.kept.write_value().insert(key, Box::new(made.clone()));
            made
        })
    }

    pub async fn link(self) -> Result<Rc<Link>> {
        self.link.get_value().expect("set when the app is made").await
    }

    /// For quick requests. A long one belongs in a [`crate::job::Job`], which shows progress and cancels.
    pub async fn ask<R: Request>(self, request: R) -> Result<R::Reply> {
        let (_, mut events) = self.link().await?.ask(&request)?;
        drop(request);
        while let Some(event) = events.next().await {
            if let Event::Reply(reply) = event {
                return reply;
            }
        }
        Err(Error::Cancelled)
    }

    /// Saves the reply to the user's downloads, and says whether it did.
    pub async fn download(self, request: impl Request<Reply = Downloaded>) -> bool {
        let file = self.report(async { self.link().await?.ask_for_file(&request).await }.await);
        file.inspect(|file| browser::download_blob(&file.name(), file)).is_some()
    }

    /// Shows a failure above the screen.
    pub fn report<T>(self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.problem.set(Some(error.to_string()))).ok()
    }

    /// Whether it opened. If not, the cause is shown and whatever was open stays open.
    pub async fn open_file(self, file: File) -> bool {
        let opened = self.open_new(file.name(), false, false, async { Ok(file.clone().into()) }).await;
        let refusal = self.problem.get_untracked().filter(|problem| problem.contains(NO_THRESHOLDS));
        self.unmapped.set(refusal.map(|refusal| (file, refusal)));
        opened
    }

    /// Opens a table without thresholds, so that the user can say what its columns are.
    pub async fn open_unmapped(self, file: File) -> bool {
        self.open_new(file.name(), false, true, async { Ok(file.into()) }).await
    }

    pub async fn open_demo(self, demo: Demo) -> bool {
        let contents = async { Ok(browser::blob("text/csv", &self.ask(demo).await?)) };
        self.open_new(demo.file_name().into(), true, false, contents).await
    }

    async fn open_new(
        self,
        name: String,
        simulated: bool,
        any_table: bool,
        contents: impl Future<Output = Result<Blob>>,
    ) -> bool {
        self.problem.set(None);
        self.opening.set(Some(name.clone()));
        let opened = async {
            let (options, filter) = (ReadOptions { any_table, ..ReadOptions::default() }, String::new());
            self.open(Origin { name: name.clone(), contents: contents.await?, simulated, options, filter })
                .await
        }
        .await;
        self.opening.set(None);
        self.report(opened.map_err(|error| Error::input(format!("{name} was not opened. {error}")))).is_some()
    }

    /// Reads the open file again, with other options.
    pub async fn reread(self, change: impl FnOnce(&mut ReadOptions)) -> Result<()> {
        let Some(mut origin) = self.origin.get_value() else { return Ok(()) };
        let table = |options: &ReadOptions| (options.mapping.sheet.clone(), options.mapping.header_row);
        let earlier = table(&origin.options);
        change(&mut origin.options);
        // The filter names columns that another sheet or header may not have.
        if table(&origin.options) != earlier {
            origin.filter.clear();
        }
        // One change of several may leave the table without thresholds for a while.
        origin.options.any_table = true;
        self.opening.set(Some(origin.name.clone()));
        let opened = self.open(origin).await;
        self.opening.set(None);
        opened
    }

    /// Reads the open file again, as saved settings say.
    pub async fn reopen(self, options: ReadOptions, filter: String) -> Result<()> {
        let Some(origin) = self.origin.get_value() else { return Ok(()) };
        self.open(Origin { options, filter, ..origin }).await
    }

    async fn open(self, mut origin: Origin) -> Result<()> {
        limits::check_file_size(origin.contents.size() as u64)?;
        // No file is read until the page has been cut off from the network.
        self.link().await?;
        let bytes = browser::read(&origin.contents).await?;
        // A copy, because a file that has since changed on disk cannot be read again.
        origin.contents = browser::blob("", &bytes);
        let Origin { name, simulated, options, filter, .. } = origin.clone();
        let overview = self.ask(Open { name, bytes: bytes.into(), simulated, options, filter }).await?;
        self.origin.set_value(Some(origin));
        self.overview.set(Some(overview));
        Ok(())
    }

    pub async fn filter(self, condition: String) -> Result<()> {
        let overview = self.ask(Filter(condition.clone())).await?;
        if let Some(origin) = self.origin.write_value().as_mut() {
            origin.filter = condition;
        }
        self.overview.set(Some(overview));
        Ok(())
    }

    /// Gives the new data worker the file. It is tried once, in case opening is itself what crashes.
    async fn recover(self, crash: Error) {
        self.problem.set(Some(crash.to_string()));
        let origin = self.origin.write_value().take();
        if let Some(origin) = origin
            && self.open(origin).await.is_err()
        {
            self.overview.set(None);
        }
    }
}
