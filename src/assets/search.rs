//! The names under which a file is looked for.

use crate::base::asset_name::{beside, density, is_absolute, split_extension, tidy};

/// What cocos2d adds to the names of the art for one kind of screen.
const COCOS_SUFFIXES: [&str; 5] = ["-hd", "-ipad", "-ipadhd", "-iphone5", "-iphone5hd"];

/// Every source is asked for the names of one round before any is asked for those of the next.
#[derive(Clone)]
pub(super) struct Search {
    /// What a message calls the file.
    pub wanted: String,
    /// Each has the plain name last, after the forms of it that are preferred.
    pub rounds: Vec<Vec<String>>,
}

impl Search {
    /// For a name that the game gives. Its `@2x` and sharper forms are preferred.
    pub fn typed(name: &str) -> Self {
        let plain = tidy(name);
        let (stem, extension) = split_extension(&plain);
        let factors = if density(&plain) == 1.0 { &[4, 3, 2][..] } else { &[] };
        let sharper = factors.iter().map(|factor| format!("{stem}@{factor}x{extension}"));
        Self { wanted: name.to_owned(), rounds: vec![sharper.chain([plain.clone()]).collect()] }
    }

    /// For a file that another names. Files get moved, and tools write paths from the artist's own computer, so it may
    /// also be beside that other under any tail of its path. `x-hd.fnt` says `x.png` and means `x-hd.png`, if that is there.
    pub fn named(from: &str, named: &str) -> Self {
        let named = tidy(named);
        let tails = named.match_indices('/').rev().take(8).map(|(at, _)| beside(from, &named[at + 1..]));
        let mut names: Vec<String> = tails.collect();
        names.reverse();
        names.insert(if is_absolute(&named) { names.len() } else { 0 }, beside(from, &named));
        names.retain(|_| !named.is_empty());
        let forms = |name: String| match suffix(from) {
            Some(inherited) if suffix(&name).is_none() => {
                let (stem, extension) = split_extension(&name);
                vec![format!("{stem}{inherited}{extension}"), name]
            }
            _ => vec![name],
        };
        Self {
            wanted: format!("{named}\", which is needed by \"{from}"),
            rounds: names.into_iter().map(forms).collect(),
        }
    }

    /// For a file that goes with another, and may have any of some names. The first is the usual one.
    pub fn needed_by(from: &str, names: &[String]) -> Self {
        let rounds = names.iter().map(|name| vec![name.clone()]).collect();
        Self { wanted: format!("{}\", which is needed by \"{from}", names[0]), rounds }
    }

    /// For a file whose name is another's with more at the end of its stem, before what says which screens it is for.
    pub fn companion(of: &str, addition: &str) -> Self {
        let (stem, extension) = split_extension(of);
        let screens = suffix(of).unwrap_or_default();
        let base = &stem[..stem.len() - screens.len()];
        let rounds = [extension, ".png"].map(|extension| {
            vec![format!("{base}{addition}{screens}{extension}"), format!("{stem}{addition}{extension}")]
        });
        Self { wanted: rounds[0][0].clone(), rounds: rounds.into() }
    }

    /// For the one image of a file, which if it has been renamed along with the file is found all the same.
    pub fn only_image(from: &str, named: &str) -> Self {
        let mut search = Self::named(from, named);
        search.rounds.push(vec![format!("{}.png", split_extension(from).0)]);
        search
    }
}

/// The end of a name's stem that says which screens its art is for.
fn suffix(name: &str) -> Option<&str> {
    let stem = split_extension(name).0;
    if density(name) != 1.0 {
        return stem.rfind('@').map(|at| &stem[at..]);
    }
    let ending = &stem[stem.rfind('-')?..];
    COCOS_SUFFIXES.iter().any(|suffix| ending.eq_ignore_ascii_case(suffix)).then_some(ending)
}
