//! A saved model: one typed patient, or a file of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::{spawn_local, tick};
use otolab_cohort::limits;
use otolab_engine::study::{
    Card, Field, OpenModel, PredictFile, PredictPatient, Prediction, SavePredictions,
};
use otolab_engine::{Error, Result};
use otolab_figures::study::sections;
use web_sys::File;

use super::form::input;
use super::{MODEL, heading, notices, path};
use crate::app::{App, use_app};
use crate::browser;
use crate::components::open_file::{FileButton, TABLES};
use crate::components::progress::JobStatus;
use crate::components::sections::Sections;
use crate::job::Job;
use crate::route::go_to;

#[derive(Clone)]
pub struct Opened {
    pub name: String,
    bytes: Arc<[u8]>,
    card: Card,
}

impl Opened {
    pub fn signal(app: App) -> RwSignal<Option<Self>> {
        app.keep(RwSignal::default)
    }
}

pub async fn open(app: App, name: String, bytes: Vec<u8>) {
    let card = app.ask(OpenModel(bytes.clone().into())).await;
    if let Some(card) =
        app.report(card.map_err(|error| Error::Input(format!("{name} was not opened. {error}"))))
    {
        let job = Job::<PredictFile>::of(app);
        job.result.set(None);
        job.run.error.set(None);
        app.problem.set(None);
        Opened::signal(app).set(Some(Opened { name, bytes: bytes.into(), card }));
        go_to(&path(MODEL));
    }
}

pub async fn open_file(app: App, file: File) {
    let read = async {
        limits::check_file_size(file.size() as u64)?;
        browser::read(&file).await
    };
    if let Some(bytes) = app.report(read.await) {
        open(app, file.name(), bytes).await;
    }
}

pub async fn predict_for(app: App, file: File) {
    if app.open_unmapped(file).await {
        // Jobs forget their results when the data changes, so that must come first.
        tick().await;
        predict_for_open_file(app);
    }
}

fn predict_for_open_file(app: App) {
    if let Some(opened) = Opened::signal(app).get_untracked() {
        Job::of(app).start(PredictFile(opened.bytes.to_vec().into()));
    }
}

#[component]
pub fn ModelButton() -> impl IntoView {
    let app = use_app();
    view! { <FileButton label="Open a saved model" accept=".json" on_file=move |file| spawn_local(open_file(app, file)) /> }
}

#[component]
pub fn ModelScreen() -> impl IntoView {
    let opened = Opened::signal(use_app());
    move || {
        match opened.get() {
        None => view! {
            {heading("Saved model".into())}
            <section class="dropzone">
                <h2>"No model is open yet"</h2>
                <p class="muted">"Drop a model that was saved from a study here."</p>
                <div class="actions"><ModelButton /></div>
            </section>
        }
        .into_any(),
        Some(Opened { name, bytes, card }) => view! {
            {heading(format!("{} model", card.study.about().title))}
            <div class="headline"><p class="finding">{card.finding}</p><ModelButton /></div>
            <p class="muted model-origin">
                {card.simulated.then(|| view! { <span class="badge simulated">"Simulated"</span> " " })}
                {format!("{name}. {} Otolab is a research and teaching tool, not a medical device.", card.origin)}
            </p>
            <OnePatient bytes form=card.form simulated=card.simulated />
            <ManyPatients />
            <Sections sections=sections(&card.parts) />
        }
        .into_any(),
    }
    }
}

#[component]
fn OnePatient(bytes: Arc<[u8]>, form: Vec<(String, Vec<Field>)>, simulated: bool) -> impl IntoView {
    let app = use_app();
    let values = RwSignal::new(BTreeMap::<String, String>::new());
    // A prediction is shown only beside the values that it was made from.
    let reply = RwSignal::new(None::<(BTreeMap<String, String>, Result<Prediction>)>);
    let predict = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let (model, values) = (bytes.to_vec().into(), values.get());
        spawn_local(async move {
            reply.set(Some((values.clone(), app.ask(PredictPatient { model, values }).await)))
        });
    };
    let field = move |field: Field| {
        let key = StoredValue::new(field.key.clone());
        let value =
            Signal::derive(move || values.read().get(&*key.read_value()).cloned().unwrap_or_default());
        input(field, value, Callback::new(move |text| drop(values.write().insert(key.get_value(), text))))
    };
    let group = |(legend, fields): (String, Vec<Field>)| {
        view! { <fieldset><legend>{legend}</legend><div class="fields">{fields.into_iter().map(field).collect_view()}</div></fieldset> }
    };
    let result = move || {
        let (_, prediction) = reply.get().filter(|(asked, _)| *asked == *values.read())?;
        Some(match prediction {
            Err(error) => view! { <p class="notice problem" role="alert">{error.to_string()}</p> }.into_any(),
            Ok(Prediction { finding, warnings, parts }) => view! {
                <p class="finding" role="status">{finding}</p>
                {notices(&warnings)}
                <Sections sections=sections(&parts) />
            }
            .into_any(),
        })
    };
    view! {
        <form class="card patient" on:submit=predict on:input=move |_| reply.set(None)>
            <h2>{if simulated { "A made-up patient" } else { "One patient" }}</h2>
            <p class="muted">"Leave blank what is not known."</p>
            {form.into_iter().map(group).collect_view()}
            <div class="actions">
                <button type="submit" class="primary">"Predict"</button>
                <button type="button" on:click=move |_| values.write().clear()>"Clear"</button>
            </div>
        </form>
        {result}
    }
}

#[component]
fn ManyPatients() -> impl IntoView {
    let app = use_app();
    let job = Job::<PredictFile>::of(app);
    let save = move |_| {
        spawn_local(async move {
            if app.download(SavePredictions { for_excel: true }).await {
                job.run.mark_saved();
            }
        });
    };
    view! {
        <section class="card">
            <h2>"A file of patients"</h2>
            <p class="muted">"Drop a table here for a prediction for each ear. If it has outcomes, the model is scored on them too."</p>
            <div class="actions">
                <FileButton label="Choose a file" accept=TABLES on_file=move |file| spawn_local(predict_for(app, file)) />
                <Show when=move || app.overview.read().is_some()>
                    <button on:click=move |_| predict_for_open_file(app)>"Predict for the open file"</button>
                </Show>
                <Show when=move || job.result.read().is_some()>
                    <button class="primary" on:click=save>"Download the predictions"</button>
                </Show>
            </div>
            <JobStatus run=job.run />
            {move || job.result.read().as_ref().map(|predicted| view! {
                <p class="finding" role="status">{predicted.finding.clone()}</p>
                {notices(&predicted.warnings)}
            })}
        </section>
        {move || job.result.read().as_ref().map(|predicted| view! { <Sections sections=sections(&predicted.parts) /> })}
    }
}
