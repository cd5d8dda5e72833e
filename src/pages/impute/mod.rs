//! Fill the gaps, look at any audiogram, download.

mod draws;
mod pager;
mod result;
mod settings;
mod suspects;

use leptos::prelude::*;
use otolab_engine::impute::{Audit, Group, Impute, Review};
use otolab_engine::settings::Run;
use otolab_figures::imputation::document;

use crate::app::{App, use_app};
use crate::components::grid::Grid;
use crate::components::keep::KeepButtons;
use crate::components::progress::JobStatus;
use crate::job::Job;
use crate::route::go_to;
use result::Filled;
use settings::SettingsForm;

/// The settings of the next run.
pub fn settings(app: App) -> RwSignal<Impute> {
    app.keep(RwSignal::default)
}

pub fn fill_and_show(app: App) {
    Job::of(app).start(settings(app).get_untracked());
    go_to("impute");
}

/// Keeps a sorted list of what is ticked.
fn toggle<T: Ord>(list: &mut Vec<T>, item: T, ticked: bool) {
    list.retain(|other| *other != item);
    list.extend(ticked.then_some(item));
    list.sort();
}

#[component]
pub fn ImputeScreen() -> impl IntoView {
    let app = use_app();
    let job = Job::<Impute>::of(app);
    let drawing = RwSignal::new(false);
    let wanted = RwSignal::new(Review::At { group: Group::All, position: 0 });
    let is_filled = Memo::new(move |_| job.result.read().is_some());
    let before_filling = move || app.overview.read().as_ref().map(|overview| overview.finding());
    view! {
        <h1>"Impute"</h1>
        <div class="headline">
            <p class="finding" role="status">
                {move || job.result.read().as_ref().map(|report| report.finding()).or_else(before_filling)}
            </p>
            <Show when=move || is_filled.get()><result::Downloads /></Show>
        </div>
        <SettingsForm job drawing />
        <Show when=move || !drawing.get()><JobStatus run=job.run /></Show>
        {move || Some(view! { <Filled report=job.result.get()? wanted /> })}
        <Show when=move || is_filled.get()><draws::DrawsCard job drawing /></Show>
        {move || app.overview.get_untracked().filter(|_| is_filled.get()).map(|overview| view! {
            <section class="card">
                <h2>"The filled table"</h2>
                <p class="muted">"Click a row to see its audiogram above."</p>
                <Grid overview fills=Signal::derive(move || job.result.track()) on_pick=move |row| wanted.set(Review::Row(row)) />
            </section>
            <KeepButtons
                kind="imputation"
                run=job.run
                document=async move || app.report(app.ask(Audit).await).as_ref().map(document)
                settings=move |()| job.result.read().as_ref().map(|report| Run::Impute(report.settings.clone()))
            />
        })}
    }
}
