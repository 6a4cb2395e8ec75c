//! Telling the developer of what the game goes on in spite of.

use std::collections::HashSet;
use std::fmt;

/// Sends a message to the game's logger, as a warning of the target `multiplane`. Without a logger it goes to standard
/// error, or to the browser's console.
pub(crate) fn report(message: impl fmt::Display) {
    // Every logger raises the level as it is set. There is no other way to ask whether there is one.
    if log::max_level() != log::LevelFilter::Off {
        log::warn!(target: "multiplane", "{message}");
        return;
    }
    #[cfg(target_arch = "wasm32")]
    web_sys::console::warn_1(&format!("multiplane: {message}").into());
    #[cfg(not(target_arch = "wasm32"))]
    eprintln!("multiplane: {message}");
}

/// Reports that are made once each, and kept for tests to read.
#[derive(Debug, Default)]
pub(crate) struct Warnings {
    all: Vec<String>,
    /// The topics of those that have one, and the whole of the others.
    told: HashSet<String>,
}

impl Warnings {
    /// For what may happen on every frame, with other figures each time.
    pub fn once(&mut self, topic: &'static str, message: impl FnOnce() -> String) {
        if !self.told.contains(topic) {
            self.tell(topic.into(), format!("{topic}: {}", message()));
        }
    }

    pub fn add(&mut self, message: String) {
        if !self.told.contains(&message) {
            self.tell(message.clone(), message);
        }
    }

    /// For what follows from something that the developer has just done again. It is kept once, but told each time.
    pub fn add_or_repeat(&mut self, message: String) {
        if self.told.contains(&message) { report(message) } else { self.add(message) }
    }

    pub fn extend(&mut self, messages: impl IntoIterator<Item = String>) {
        for message in messages {
            self.add(message);
        }
    }

    fn tell(&mut self, topic: String, message: String) {
        report(&message);
        self.told.insert(topic);
        self.all.push(message);
    }

    pub fn all(&self) -> &[String] {
        &self.all
    }
}
