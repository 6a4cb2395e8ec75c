//! Loads atlases and animation files, with the other files that they name.

use std::collections::VecDeque;

use super::atlas::{AnimationDef, Contents};
use super::cut::cut_frames;
use super::{Assets, Atlas, decode};
use crate::base::asset_name::{density, fold};
use crate::base::error::Error;
use crate::draw::{MAX_PIXELS, premultiply};
use crate::formats::File;
use crate::formats::animation::Animations;
use crate::formats::atlas::{self, Sheet, Tag};

/// The most images of one atlas.
const MAX_PAGES: usize = 256;
/// The most frames in all the animations of one atlas.
const MAX_STEPS: usize = 1 << 22;

/// An atlas that is being put together.
struct AtlasBuilder {
    contents: Contents,
    /// The folded names of the files that are in it, so that those which name each other are read once.
    files: Vec<String>,
    pages: usize,
    budget: u64,
    steps: usize,
}

fn parse(file: &File) -> Result<atlas::Contents, Error> {
    atlas::parse(&file.bytes).map_err(|cause| file.fault(cause))
}

impl Assets {
    /// A sprite sheet, with its images: a cocos2d plist, TexturePacker or Aseprite JSON, a libGDX atlas or Starling
    /// XML. Any file of a multipack gives all of it.
    ///
    /// A cocos2d animation plist gives its animations, with the frames of the sheets that it names. If it names none,
    /// they are looked for in the atlases that are loaded, and then in the plists beside it.
    pub fn atlas(&mut self, name: &str) -> Result<Atlas, Error> {
        self.cached(name, |assets, name| {
            let file = assets.read(name)?;
            match parse(&file)? {
                atlas::Contents::Sheet(sheet) => assets.sheets(file, sheet),
                atlas::Contents::Animations(animations) => assets.animations(&file, animations),
            }
        })
    }

    fn sheets(&mut self, file: File, sheet: Sheet) -> Result<Atlas, Error> {
        let mut builder = AtlasBuilder {
            contents: Atlas::empty(&file.path),
            files: vec![fold(&file.name)],
            pages: 0,
            budget: MAX_PIXELS,
            steps: 0,
        };
        let (mut unread, mut listed) = (VecDeque::from([(file, sheet)]), Vec::new());
        while let Some((file, mut sheet)) = unread.pop_front() {
            for named in sheet.related.iter().take(MAX_PAGES + 1) {
                let other = self.read_named(&file.name, named)?;
                if !builder.files.contains(&fold(&other.name)) {
                    builder.files.push(fold(&other.name));
                    let atlas::Contents::Sheet(sheet) = parse(&other)? else {
                        return Err(other.fault("it is not a sprite sheet"));
                    };
                    unread.push_back((other, sheet));
                }
            }
            self.add_sheet(&file, &sheet, &mut builder)?;
            listed.append(&mut sheet.animations);
        }
        for (name, frames) in listed {
            let frames = frames.iter().map(|frame| builder.contents.index(frame)).collect::<Result<Vec<_>, _>>();
            builder.contents.animations.insert(name, frames.map(AnimationDef::of));
        }
        Ok(builder.contents.finish())
    }

    fn add_sheet(&mut self, file: &File, sheet: &Sheet, builder: &mut AtlasBuilder) -> Result<(), Error> {
        let first = builder.contents.len();
        builder.pages += sheet.pages.len();
        if builder.pages.max(builder.files.len()) > MAX_PAGES {
            return Err(file.fault(format!("the atlas has more than {MAX_PAGES} pages")));
        }
        // The frames are in order of page.
        for frames in sheet.frames.chunk_by(|a, b| a.page == b.page) {
            let page = &sheet.pages[frames[0].page];
            let named = page.image.as_deref().unwrap_or_default();
            let image = if sheet.pages.len() == 1 {
                self.read_only_image(&file.name, named)
            } else {
                self.read_named(&file.name, named)
            }?;
            let mut rgba = decode(&image)?;
            if !page.premultiplied {
                premultiply(&mut rgba);
            }
            let density =
                [&file.name, &image.name].map(|name| density(name)).into_iter().find(|&density| density != 1.0);
            let images = cut_frames(&rgba, frames.iter(), density.unwrap_or(1.0), &mut builder.budget);
            images.and_then(|images| builder.contents.add(frames, images)).map_err(|cause| file.fault(cause))?;
        }
        for tag in &sheet.tags {
            let passes = if tag.ping_pong { tag.repeat.unwrap_or(2) as usize } else { 1 };
            builder.steps = builder.steps.saturating_add(tag.frames.clone().count().saturating_mul(passes));
            if builder.steps > MAX_STEPS {
                return Err(file.fault(format!("the tags have more than {MAX_STEPS} frames in all")));
            }
            builder.contents.animations.entry(tag.name.clone()).or_insert_with(|| Ok(definition(tag, passes, first)));
        }
        Ok(())
    }

    fn animations(&mut self, file: &File, animations: Animations) -> Result<Atlas, Error> {
        let mut contents = Atlas::empty(&file.path);
        let (mut sheets, mut unread) = (Vec::new(), VecDeque::new());
        for named in animations.sheets.iter().take(MAX_PAGES) {
            let other = self.read_named(&file.name, named)?;
            sheets.push(self.sheet_only(other)?);
        }
        if sheets.is_empty() {
            (sheets, unread) = (self.cache.all::<Atlas>(), self.sources.siblings(&file.name, ".plist").into());
        }
        for animation in animations.animations {
            let steps = animation.frames.into_iter().map(|frame| {
                while !sheets.iter().any(|sheet| contents.borrow_frame(&frame.name, sheet))
                    && let Some(name) = unread.pop_front()
                {
                    // Not every plist is a sheet.
                    sheets.extend(self.read(&name).and_then(|other| self.sheet_only(other)));
                }
                Ok((contents.index(&frame.name)?, Some(frame.seconds), frame.note))
            });
            let definition = steps.collect::<Result<_, _>>().map(|steps| AnimationDef {
                steps,
                loops: animation.loops,
                restore: animation.restore,
            });
            contents.animations.insert(animation.name, definition);
        }
        match contents.animations.values().next() {
            Some(Err(error)) if contents.animations.values().all(Result::is_err) => Err(error.clone()),
            _ => Ok(contents.finish()),
        }
    }

    /// Refuses an animation file, so that two cannot load each other without end.
    fn sheet_only(&mut self, file: File) -> Result<Atlas, Error> {
        match parse(&file)? {
            atlas::Contents::Sheet(_) => self.atlas(&file.name),
            atlas::Contents::Animations(_) => Err(file.fault("it is not a sprite sheet")),
        }
    }
}

/// A ping-pong does not show its end frames twice. Each way counts as one repeat; with no count it stops just short of
/// where it began, ready to loop.
fn definition(tag: &Tag, passes: usize, first: usize) -> AnimationDef {
    let (mut pass, mut frames): (Vec<usize>, _) = (tag.frames.clone().map(|frame| first + frame).collect(), Vec::new());
    if tag.reverse {
        pass.reverse();
    }
    for _ in 0..passes {
        frames.extend_from_slice(&pass[frames.len().min(1)..]);
        pass.reverse();
    }
    if tag.ping_pong && tag.repeat.is_none() && frames.len() > 1 {
        frames.pop();
    }
    AnimationDef { loops: tag.repeat.filter(|_| !tag.ping_pong).unwrap_or(1), ..AnimationDef::of(frames) }
}
