//! Loads that are spread over frames.
//!
//! Each is decoded on another thread, finished on the game's, and then **arrives**. Only that can the game see, and it
//! comes to the director as an event, which is recorded. A browser has no threads, so there it is decoded between frames.

use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};

use super::Assets;
use super::loader::{Files, Loader};
use super::search::Search;
use crate::base::error::Error;
use crate::draw::Image;

const MOST_THREADS: usize = 4;

/// How far the files of a [`LoadList`](crate::LoadList) have got. It keeps them loaded for as long as it is kept. Cheap to
/// clone. Dropping it does not stop them.
#[derive(Clone)]
pub struct Loading(Rc<RefCell<Arrivals>>);

struct Arrivals {
    count: usize,
    assets: Vec<Box<dyn Any>>,
    errors: Vec<Error>,
}

impl Loading {
    /// The share of the files that have arrived or failed, from 0 to 1.
    pub fn progress(&self) -> f32 {
        let Arrivals { count, assets, errors } = &*self.0.borrow();
        if *count == 0 { 1.0 } else { (assets.len() + errors.len()) as f32 / *count as f32 }
    }

    /// Whether every file has arrived or failed.
    pub fn is_done(&self) -> bool {
        let Arrivals { count, assets, errors } = &*self.0.borrow();
        assets.len() + errors.len() == *count
    }

    /// One for each file that has failed so far, which it names. The others load all the same.
    pub fn errors(&self) -> Vec<Error> {
        self.0.borrow().errors.clone()
    }
}

impl std::fmt::Debug for Loading {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Loading({:.0}%, {} errors)", 100.0 * self.progress(), self.0.borrow().errors.len())
    }
}

type Outcome = Result<Box<dyn Any>, Error>;
/// What remains of a load once it is decoded.
type Finish = Box<dyn FnOnce(&mut Assets) -> Outcome + Send>;

pub(super) struct Job {
    pub name: String,
    decode: Box<dyn Fn(&mut Files) -> Finish + Send>,
}

impl Job {
    pub fn new(loader: impl Loader, name: &str) -> Self {
        let given = name.to_owned();
        let decode = move |files: &mut Files| -> Finish {
            let (pending, name) = (files.require(loader.clone(), Search::typed(&given)), given.clone());
            Box::new(move |assets| Ok(Box::new(assets.finish_as(pending?, &name)?)))
        };
        Self { name: name.into(), decode: Box::new(decode) }
    }
}

enum Stage {
    /// For this thread to decode. If it has been tried, with the count of the fetches that had ended by then.
    Waiting(Job, Files, Option<u64>),
    Decoding(String, Receiver<Finish>),
    Finished(Outcome),
}

#[derive(Default)]
pub(crate) struct Background {
    queue: VecDeque<(Stage, Loading)>,
    /// The pictures of what has been finished, for the GPU to be sent.
    pub images: Vec<Image>,
    /// Whether a load of the queue is being finished.
    pub(super) is_finishing: bool,
}

impl Background {
    pub fn is_busy(&self) -> bool {
        !self.queue.is_empty()
    }
}

type Task = (Job, Files, Sender<Finish>);

/// Returns whether there is a thread to do them.
fn spawn_workers(tasks: &Arc<Mutex<VecDeque<Task>>>, count: usize) -> bool {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let spawn = |_: &usize| {
        let tasks = tasks.clone();
        let work = move || {
            while let Some((job, mut files, done)) = tasks.lock().ok().and_then(|mut tasks| tasks.pop_front()) {
                let decoded = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| (job.decode)(&mut files)));
                // Nothing is listening once the game has ended.
                if decoded.is_ok_and(|finish| done.send(finish).is_err()) {
                    return;
                }
            }
        };
        std::thread::Builder::new().name("multiplane loading".into()).spawn(work).is_ok()
    };
    (0..(cores - 1).clamp(1, MOST_THREADS).min(count)).filter(spawn).count() > 0
}

impl Assets {
    pub(super) fn start_jobs(&mut self, jobs: Vec<Job>) -> Loading {
        let loading =
            Loading(Rc::new(RefCell::new(Arrivals { count: jobs.len(), assets: Vec::new(), errors: Vec::new() })));
        self.sources.remote.retry_failures();
        let tasks = Arc::<Mutex<VecDeque<Task>>>::default();
        // The threads wait for the lock until all the tasks are there.
        let mut listed =
            tasks.lock().ok().filter(|_| self.sources.remote.is_empty() && spawn_workers(&tasks, jobs.len()));
        for job in jobs {
            let files = self.files();
            let stage = if let Some(tasks) = &mut listed {
                let ((done, decoded), name) = (mpsc::channel(), job.name.clone());
                tasks.push_back((job, files, done));
                Stage::Decoding(name, decoded)
            } else {
                files.fetch(&Search::typed(&job.name));
                Stage::Waiting(job, files, None)
            };
            self.background.queue.push_back((stage, loading.clone()));
        }
        loading
    }

    /// Finishes the next load if it has been decoded, or if it `waits` for that. Returns whether it is ready to arrive.
    pub(crate) fn finish_next(&mut self, waits: bool) -> bool {
        let Some((mut stage, loading)) = self.background.queue.pop_front() else { return false };
        if let Some(finish) = self.decoded(&mut stage, waits) {
            self.background.is_finishing = true;
            stage = Stage::Finished(finish(self));
            self.background.is_finishing = false;
        }
        let is_ready = matches!(stage, Stage::Finished(_));
        self.background.queue.push_front((stage, loading));
        is_ready
    }

    fn decoded(&self, stage: &mut Stage, waits: bool) -> Option<Finish> {
        match stage {
            Stage::Finished(_) => None,
            Stage::Waiting(job, files, tried) => {
                let fetches = Some(self.sources.remote.ended_fetches());
                if std::mem::replace(tried, fetches) == fetches {
                    return None;
                }
                let mut files = files.afresh();
                Some((job.decode)(&mut files)).filter(|_| !files.lacks_a_fetch)
            }
            Stage::Decoding(name, decoded) => {
                match if waits { decoded.recv().map_err(Into::into) } else { decoded.try_recv() } {
                    Ok(finish) => Some(finish),
                    Err(mpsc::TryRecvError::Empty) => None,
                    Err(mpsc::TryRecvError::Disconnected) => {
                        let error = Error::bad_file(&*name, "the code that reads it has panicked");
                        Some(Box::new(|_| Err(error)))
                    }
                }
            }
        }
    }

    /// Lets the game see the next load, and waits for it if need be.
    pub(crate) fn arrive(&mut self) {
        if self.finish_next(true)
            && let Some((Stage::Finished(outcome), loading)) = self.background.queue.pop_front()
        {
            let arrivals = &mut *loading.0.borrow_mut();
            match outcome {
                Ok(asset) => arrivals.assets.push(asset),
                Err(error) => arrivals.errors.push(error),
            }
        }
    }
}
