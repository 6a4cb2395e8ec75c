//! Saving a run as a PNG of its last frame, or as a GIF of all of it.

use std::path::{Path, PathBuf};

use super::Screenshot;
use crate::base::atomic_file::AtomicFile;
use crate::base::error::Error;

/// A GIF keeps every third frame, since its delays are whole hundredths of a second and 5 is the first that fits.
const GIF_EVERY: u32 = 3;
const GIF_DELAY: u16 = 5;

pub(crate) enum Capture {
    Png(AtomicFile),
    Gif(Box<GifWriter>),
}

pub(crate) struct GifWriter {
    path: PathBuf,
    encoder: gif::Encoder<AtomicFile>,
    size: [u16; 2],
    frames: u32,
    /// What each pixel was when it was last written.
    shown: Vec<u8>,
}

impl Capture {
    /// Opens the file now, so that a bad path is known before the run and not after it.
    pub fn new(path: &Path, size: glam::UVec2) -> Result<Self, Error> {
        let refuse = |cause: &str| Error::bad_value(format!("--capture {}", path.display()), cause);
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "png" => Ok(Self::Png(AtomicFile::new(path)?)),
            Some(extension) if extension == "gif" => {
                let [Ok(width), Ok(height)] = size.to_array().map(u16::try_from) else {
                    return Err(refuse("a GIF is at most 65535 pixels a side"));
                };
                let mut encoder = gif::Encoder::new(AtomicFile::new(path)?, width, height, &[])
                    .map_err(|error| Error::io(path, error))?;
                encoder.set_repeat(gif::Repeat::Infinite).map_err(|error| Error::io(path, error))?;
                Ok(Self::Gif(Box::new(GifWriter {
                    path: path.to_owned(),
                    encoder,
                    size: [width, height],
                    frames: 0,
                    shown: Vec::new(),
                })))
            }
            _ => Err(refuse("the name must end in .png or .gif")),
        }
    }

    /// Call after each frame of 1/60 s.
    pub fn frame(&mut self, take: impl FnOnce() -> Result<Screenshot, Error>) -> Result<(), Error> {
        let Self::Gif(animation) = self else { return Ok(()) };
        animation.frames += 1;
        if animation.frames % GIF_EVERY == 1 { animation.add(&take()?) } else { Ok(()) }
    }

    pub fn finish(self, take: impl FnOnce() -> Result<Screenshot, Error>) -> Result<(), Error> {
        match self {
            Self::Png(file) => take()?.write_png(file),
            Self::Gif(mut animation) => {
                if animation.frames == 0 {
                    animation.add(&take()?)?;
                }
                animation.encoder.into_inner().map_err(|error| Error::io(&animation.path, error))?.publish()
            }
        }
    }
}

impl GifWriter {
    /// Pixels that have not changed are left clear, which keeps the file small and still areas from flickering.
    fn add(&mut self, picture: &Screenshot) -> Result<(), Error> {
        let mut changes = picture.rgba().to_vec();
        self.shown.resize(changes.len(), 0);
        for (new, old) in changes.as_chunks_mut::<4>().0.iter_mut().zip(self.shown.as_chunks_mut::<4>().0) {
            if new == old { *new = [0; 4] } else { *old = *new }
        }
        let mut frame = gif::Frame::from_rgba_speed(self.size[0], self.size[1], &mut changes, 4);
        (frame.delay, frame.dispose) = (GIF_DELAY, gif::DisposalMethod::Keep);
        self.encoder.write_frame(&frame).map_err(|error| Error::io(&self.path, error))
    }
}
