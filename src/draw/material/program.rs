//! A shader as text, with the places of its parameters.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::param::ParamKind;
use crate::draw::shaders::{self, BuiltinShader};

/// One member of a shader's `Params`.
#[derive(Clone, Debug)]
pub(crate) struct ParamSlot {
    pub name: String,
    pub(super) kind: ParamKind,
    /// Where it starts among the words of the values. It never runs from one record into the next.
    pub word: usize,
}

impl ParamSlot {
    pub fn is_picture(&self) -> bool {
        self.kind == ParamKind::Picture
    }
}

/// A shader that has passed every check. It may go between threads.
#[derive(Clone, Default)]
pub(crate) struct CompiledShader {
    /// All of its WGSL.
    pub source: String,
    pub slots: Vec<ParamSlot>,
    /// The values that its parameters start with.
    pub defaults: Vec<[u32; 4]>,
}

/// One version of a shader. Renderers make pipelines from it, and make them again when their device is lost.
pub(crate) struct Program {
    /// No other has had it.
    pub id: u64,
    /// For messages.
    pub name: String,
    pub compiled: CompiledShader,
    /// Whether materials should move to another version.
    pub(super) is_outdated: Cell<bool>,
    /// Whether a driver has refused it.
    pub(super) is_refused: Cell<bool>,
}

impl Program {
    pub(super) fn new(name: String, compiled: CompiledShader) -> Rc<Self> {
        static PROGRAMS: AtomicU64 = AtomicU64::new(0);
        let id = PROGRAMS.fetch_add(1, Ordering::Relaxed);
        Rc::new(Self { id, name, compiled, is_outdated: Cell::new(false), is_refused: Cell::new(false) })
    }

    pub(in crate::draw) fn builtin(shader: BuiltinShader) -> Rc<Self> {
        let source = shaders::complete(shader.text());
        Self::new("a shader of the engine".into(), CompiledShader { source, ..CompiledShader::default() })
    }

    pub fn is_outdated(&self) -> bool {
        self.is_outdated.get()
    }

    /// Sends its materials back to the version before, if there is one.
    pub fn refuse(&self) {
        self.is_refused.set(true);
        self.is_outdated.set(true);
    }
}

/// How many earlier versions are kept, to go back to.
const MOST_VERSIONS: usize = 16;

/// The versions of one shader that have been loaded, the latest last.
pub(super) struct Versions {
    pub path: std::path::PathBuf,
    programs: RefCell<Vec<Rc<Program>>>,
}

impl Versions {
    pub fn new(path: std::path::PathBuf, first: Rc<Program>) -> Self {
        Self { path, programs: RefCell::new(vec![first]) }
    }

    /// The latest that no driver has refused, or failing that the first.
    pub fn current(&self) -> Rc<Program> {
        let programs = self.programs.borrow();
        let current = programs.iter().rfind(|program| !program.is_refused.get()).unwrap_or(&programs[0]);
        current.is_outdated.set(false);
        current.clone()
    }

    pub fn add(&self, latest: Rc<Program>) {
        let current = self.current();
        current.is_outdated.set(true);
        let mut programs = self.programs.borrow_mut();
        programs.retain(|program| !program.is_refused.get());
        if programs.len() == MOST_VERSIONS {
            programs.remove(0);
        }
        programs.push(latest);
    }
}
