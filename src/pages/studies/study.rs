//! One study on the open file: its form, its run and its results.

use leptos::prelude::*;
use leptos::task::spawn_local;
use otolab_engine::DEFAULT_SEED;
use otolab_engine::data::Demo;
use otolab_engine::settings::Run;
use otolab_engine::study::{Report, SetUp, Settings, Study, Template};
use otolab_figures::study::document;
use otolab_figures::{Block, Section};

use super::form::SettingsForm;
use super::{heading, model, path};
use crate::app::{App, use_app};
use crate::browser;
use crate::components::keep::KeepButtons;
use crate::components::open_file::{FileButton, TABLES};
use crate::components::progress::JobStatus;
use crate::components::sections::Sections;
use crate::job::Job;
use crate::route::go_to;

/// Each study's settings for its next run.
#[derive(Clone)]
struct Forms(Vec<(Study, RwSignal<Settings>)>);

fn settings_of(app: App, study: Study) -> RwSignal<Settings> {
    let Forms(forms) = app.keep(|| {
        let form = |&study: &Study| {
            let settings = RwSignal::new(Settings::new(study, DEFAULT_SEED));
            // What was said of one file's columns and rows does not hold for the next.
            let file = Memo::new(move |_| {
                app.overview.read().as_ref().map(|data| (data.checksum.clone(), data.columns.clone()))
            });
            // A memo that is only tracked, and never read, never runs.
            Effect::watch(
                move || file.with(|_| ()),
                move |_, _, _| settings.set(Settings::new(study, DEFAULT_SEED)),
                false,
            );
            (study, settings)
        };
        Forms(Study::ALL.iter().map(form).collect())
    });
    forms.into_iter().find(|form| form.0 == study).expect("every study has a form").1
}

pub fn run_and_show(app: App, settings: Settings) {
    let study = settings.study;
    settings_of(app, study).set(settings.clone());
    Job::of(app).start(settings);
    go_to(&path(study.about().name));
}

#[component]
pub fn StudyScreen(study: Study) -> impl IntoView {
    let app = use_app();
    let has_file = Memo::new(move |_| app.overview.read().is_some());
    view! {
        {heading(study.about().title.into())}
        {move || match has_file.get() {
            true => view! { <OnOpenFile study /> }.into_any(),
            false => view! {
                <p class="finding">{study.about().question}</p>
                <section class="dropzone">
                    <h2>"Drop your cohort here"</h2>
                    <p class="muted">{study.about().needs}</p>
                    <CohortButtons study />
                </section>}.into_any(),
        }}
        {(study == Study::SuddenLoss).then(|| super::sudden_loss::without_training(settings_of(app, study)))}
    }
}

#[component]
fn CohortButtons(study: Study) -> impl IntoView {
    let app = use_app();
    let open = move |file| spawn_local(async move { _ = app.open_unmapped(file).await });
    let open_demo = move |_| spawn_local(async move { _ = app.open_demo(Demo::Study(study)).await });
    let save_template = move |_| {
        spawn_local(async move {
            if let Some(header) = app.report(app.ask(Template(study)).await) {
                browser::download(
                    &format!("{}-template.csv", study.about().name),
                    "text/csv",
                    header.as_bytes(),
                );
            }
        });
    };
    view! {
        <div class="actions">
            <FileButton label="Choose a file" accept=TABLES primary=true on_file=open />
            <button on:click=open_demo>"Try a simulated cohort"</button>
            <button on:click=save_template>"Download a template"</button>
        </div>
    }
}

#[component]
fn OnOpenFile(study: Study) -> impl IntoView {
    let app = use_app();
    let (job, settings) = (Job::<Settings>::of(app), settings_of(app, study));
    let reply = LocalResource::new(move || {
        app.overview.track();
        app.ask(SetUp(settings.get()))
    });
    let setup = Memo::new(move |_| reply.get()?.ok());
    let outlook = Memo::new(move |_| {
        Some(reply.get()?.map_err(|error| error.to_string()).and_then(|setup| setup.outlook))
    });
    let has_report =
        Memo::new(move |_| job.result.read().as_ref().is_some_and(|report| report.settings.study == study));
    let finding = move || {
        let found =
            job.result.read().as_ref().filter(|_| has_report.get()).map(|report| report.finding.clone());
        found.or_else(|| outlook.get()?.ok()).unwrap_or_else(|| study.about().question.into())
    };
    let refusal = move || {
        let cause = outlook.get()?.err()?;
        Some(view! { <p class="notice problem" role="alert">{cause}</p> <CohortButtons study /> })
    };
    let sections = move || {
        let report = job.result.read();
        let mut document = document(report.as_ref().filter(|_| has_report.get())?);
        let methods = [document.methods].into_iter().chain(document.references.into_iter().map(String::from));
        document.sections.push(Section::new("Methods", methods.map(Block::Text).collect()));
        Some(view! { <Sections sections=document.sections /> })
    };
    view! {
        <div class="headline">
            <p class="finding" role="status">{finding}</p>
            <Show when=move || has_report.get()><ModelActions job /></Show>
        </div>
        {refusal}
        <Show when=move || setup.read().is_some()><SettingsForm job settings setup has_report /></Show>
        <JobStatus run=job.run />
        {sections}
        <Show when=move || has_report.get() && !job.run.is_running()>
            <KeepButtons
                kind=study.about().name
                run=job.run
                document=async move || job.result.read_untracked().as_ref().map(document)
                settings=move |()| job.result.read().as_ref().map(|report| Run::Study(report.settings.clone()))
            />
        </Show>
    }
}

#[component]
fn ModelActions(job: Job<Settings>) -> impl IntoView {
    let app = use_app();
    let file = move || {
        let stem = app.overview.read().as_ref()?.stem().to_owned();
        let named = |report: &Report| {
            (
                format!("{stem}-{}-model.json", report.settings.study.about().name),
                report.model_file.clone().into_bytes(),
            )
        };
        job.result.read().as_ref().map(named)
    };
    let save = move |_| {
        if let Some((name, bytes)) = file() {
            browser::download(&name, "application/json", &bytes);
            job.run.mark_saved();
        }
    };
    let try_it =
        move |_| file().into_iter().for_each(|(name, bytes)| spawn_local(model::open(app, name, bytes)));
    let is_simulated = move || job.result.read().as_ref().is_some_and(|report| report.simulated);
    view! {
        <div class="actions">
            <button class="primary" on:click=save>"Save the model"</button>
            <button on:click=try_it>{move || if is_simulated() { "Try a made-up patient" } else { "Predict for a patient" }}</button>
        </div>
    }
}
