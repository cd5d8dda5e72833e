use std::time::Duration;

use leptos::prelude::*;
use otolab_engine::Error;

use crate::job::Run;

/// A job that ends sooner shows no bar, which would only make the page jump.
const INSTANT: Duration = Duration::from_millis(100);

/// A job's progress and Cancel button while it runs, and then its failure, if it fails.
#[component]
pub fn JobStatus(run: Run) -> impl IntoView {
    let running = Memo::new(move |_| run.is_running());
    let label = Memo::new(move |_| run.progress.read().as_ref().map(|progress| progress.label.clone()));
    // Until a task has ended there is no share to show, and the bar only moves.
    let share = move || {
        let progress = run.progress.get().filter(|progress| progress.done > 0)?;
        Some(progress.done as f64 / progress.total as f64)
    };
    let left = move || run.progress.read().as_ref()?.seconds_left.map(time_left);
    let bar = move || {
        let is_early = RwSignal::new(true);
        set_timeout(move || _ = is_early.try_set(false), INSTANT);
        view! {
            <div class="progress" hidden=is_early>
                <span role="status">{label}</span>
                <progress value=share aria-label=label></progress>
                <span class="muted">{left}</span>
                <button type="button" on:click=move |_| run.cancel()>"Cancel"</button>
            </div>
        }
    };
    view! {
        {move || running.get().then(bar)}
        {move || run.error.get().map(|error| match error {
            Error::Cancelled => view! { <p class="notice" role="status">"Cancelled. Nothing was changed."</p> }.into_any(),
            error => view! { <p class="notice problem" role="alert">{error.to_string()}</p> }.into_any(),
        })}
    }
}

fn time_left(seconds: f64) -> String {
    if seconds < 90.0 {
        format!("About {} s left", seconds.ceil())
    } else {
        format!("About {} min left", (seconds / 60.0).round())
    }
}
