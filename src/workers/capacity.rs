//! How many compute workers the device has the cores and the memory for.

use js_sys::Reflect;

const MOST_WORKERS: usize = 16;
const GIGABYTE: f64 = 1e9;
/// Only Chromium's family tells its memory.
const ASSUMED_GIGABYTES: f64 = 4.0;
/// The rest is for the data worker, the browser and other programs.
const SHARE_OF_MEMORY: f64 = 0.25;
/// What a worker takes whatever its task.
const WORKER_BYTES: f64 = 30e6;
/// Each worker unpacks its own copy of a stage's data, and computes on copies of that.
const BYTES_PER_SHARED_BYTE: f64 = 12.0;

#[derive(Clone, Copy)]
pub struct Capacity {
    cores: usize,
    bytes: f64,
}

impl Capacity {
    pub fn of_device() -> Self {
        let navigator = leptos::prelude::window().navigator();
        let gigabytes = Reflect::get(&navigator, &"deviceMemory".into()).ok().and_then(|told| told.as_f64());
        Self {
            cores: navigator.hardware_concurrency() as usize,
            bytes: gigabytes.unwrap_or(ASSUMED_GIGABYTES) * GIGABYTE * SHARE_OF_MEMORY,
        }
    }

    /// For a stage whose tasks share so many bytes.
    pub fn workers(self, shared_bytes: usize) -> usize {
        let fitting = self.bytes / (WORKER_BYTES + BYTES_PER_SHARED_BYTE * shared_bytes as f64);
        self.cores.min(fitting as usize).clamp(1, MOST_WORKERS)
    }
}
