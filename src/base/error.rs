//! What can go wrong, for the engine and for a game.

use std::fmt;
use std::path::PathBuf;

/// A failure of an engine call. Its message names the file or value, the cause and, where there is one, the cure.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// No asset source has the file.
    #[non_exhaustive]
    NotFound {
        /// The name that was asked for.
        name: String,
        /// Every place that was looked at, in order.
        tried: Vec<PathBuf>,
    },
    /// The system refused to read or write a file.
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: String,
    },
    /// A file is damaged, of an unsupported kind, or past a limit.
    #[non_exhaustive]
    BadFile {
        /// The file.
        path: PathBuf,
        /// What is wrong, and where in the file.
        cause: String,
    },
    /// An atlas has no frame or animation of some name.
    #[non_exhaustive]
    NoSuchName {
        /// The file that was looked in.
        path: PathBuf,
        /// What was looked for, such as `"frame"`.
        what: &'static str,
        /// The name that was asked for.
        name: String,
        /// The most similar name that there is.
        nearest: Option<String>,
    },
    /// An argument or a flag is out of range. Nothing was changed.
    #[non_exhaustive]
    BadValue {
        /// What the value was for.
        what: String,
        /// The value, and what was expected.
        cause: String,
    },
    /// An action cannot be run or reversed.
    #[non_exhaustive]
    BadAction {
        /// The part of the action that is at fault, such as `"MoveTo"`.
        action: &'static str,
        /// What is wrong with it.
        cause: String,
    },
    /// A node was to become a child of itself or of one of its descendants. Nothing was changed.
    Cycle,
    /// A callback asked for a screen of another type than the one running.
    #[non_exhaustive]
    WrongScreen {
        /// The type that the callback takes.
        expected: &'static str,
        /// The type of the running screen.
        found: &'static str,
    },
    /// No window could be opened.
    #[non_exhaustive]
    NoDisplay {
        /// What the window system said.
        cause: String,
    },
    /// There is no GPU, real or software, to draw with.
    #[non_exhaustive]
    NoAdapter {
        /// What each graphics back end said.
        cause: String,
    },
    /// The GPU refused some work, or has no room for it.
    #[non_exhaustive]
    Graphics {
        /// What was refused.
        cause: String,
    },
}

impl Error {
    pub(crate) fn io(path: impl Into<PathBuf>, cause: impl fmt::Display) -> Self {
        Self::Io { path: path.into(), cause: cause.to_string() }
    }

    pub(crate) fn bad_file(path: impl Into<PathBuf>, cause: impl fmt::Display) -> Self {
        Self::BadFile { path: path.into(), cause: cause.to_string() }
    }

    pub(crate) fn bad_value(what: impl Into<String>, cause: impl fmt::Display) -> Self {
        Self::BadValue { what: what.into(), cause: cause.to_string() }
    }

    /// Its message, without the list of the paths that were tried.
    pub(crate) fn summary(&self) -> String {
        match self {
            Self::NotFound { name, .. } => format!("cannot find \"{name}\""),
            _ => self.to_string(),
        }
    }

    pub(crate) fn graphics(cause: impl fmt::Display) -> Self {
        Self::Graphics { cause: cause.to_string() }
    }
}

const INSTALL_A_DRIVER: &str = if cfg!(target_os = "linux") {
    "Install a Vulkan or OpenGL driver. On Debian and Ubuntu, `apt install libvulkan1 mesa-vulkan-drivers` \
     (or `libegl1 libgl1-mesa-dri`) gives one that works even without a GPU."
} else {
    "Install or update the driver of your graphics card."
};

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound { name, tried } => {
                write!(f, "cannot find \"{name}\"; tried:")?;
                tried.iter().try_for_each(|path| write!(f, "\n  {}", path.display()))
            }
            Self::Io { path, cause } | Self::BadFile { path, cause } => write!(f, "{}: {cause}", path.display()),
            Self::NoSuchName { path, what, name, nearest } => {
                write!(f, "{}: there is no {what} {name:?}", path.display())?;
                nearest.iter().try_for_each(|nearest| write!(f, "; the nearest is {nearest:?}"))
            }
            Self::BadValue { what, cause } => write!(f, "{what}: {cause}"),
            Self::BadAction { action, cause } => write!(f, "{action}: {cause}"),
            Self::Cycle => f.write_str("a node cannot become a child of itself or of one of its descendants"),
            Self::WrongScreen { expected, found } => {
                write!(f, "a callback takes the screen `{expected}`, but the running screen is `{found}`")
            }
            Self::NoDisplay { cause } => write!(
                f,
                "cannot open a window: {cause}\nTo run without one, pass `--headless --capture FILE.png` \
                 (a game has these flags if it calls `App::flags`)."
            ),
            Self::NoAdapter { cause } => write!(f, "no graphics adapter was found: {cause}\n{INSTALL_A_DRIVER}"),
            Self::Graphics { cause } => write!(f, "graphics failure: {cause}"),
        }
    }
}

impl std::error::Error for Error {}

/// What game code returns. `?` turns any error, or a string, into its [`GameError`].
pub type GameResult<T = ()> = Result<T, GameError>;

/// Any error at all. Returned from `main`, it prints its message and its causes.
pub struct GameError(Box<dyn std::error::Error>);

impl GameError {
    /// The error inside, if it is an `E`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.0.downcast_ref()
    }
}

impl<E: Into<Box<dyn std::error::Error>>> From<E> for GameError {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl fmt::Display for GameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

// `main` prints its error with `Debug`, so that has to be the readable form.
impl fmt::Debug for GameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)?;
        std::iter::successors(self.0.source(), |error| error.source())
            .try_for_each(|cause| write!(f, "\ncaused by: {cause}"))
    }
}
