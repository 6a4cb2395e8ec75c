//! Files in a package that the system reads for the game, as Android does an APK.

use std::path::{Path, PathBuf};

use super::{Location, MAX_FILE, Source};
use crate::base::asset_name::{beside, fold};
use crate::base::error::Error;

/// Names must be exact, and its folders cannot be listed.
pub(crate) trait Package: Send + Sync {
    /// The length of a file, if it is there.
    fn length(&self, name: &str) -> Option<u64>;

    fn read(&self, name: &str) -> std::io::Result<Vec<u8>>;

    /// The last parts of the names of the files in a folder. The top one's name is empty.
    fn files_in(&self, folder: &str) -> Vec<String>;
}

pub(super) struct Packaged(pub Box<dyn Package>);

impl Source for Packaged {
    fn find(&self, names: &[String]) -> Result<Option<Location>, Error> {
        let loosely = |name: &String| self.beside(name).into_iter().filter(|other| fold(other) == fold(name)).min();
        let mut spellings = names.iter().cloned().chain(names.iter().filter_map(loosely));
        let Some((length, name)) = spellings.find_map(|name| Some((self.0.length(&name)?, name))) else {
            return Ok(None);
        };
        let path = self.path(&name);
        if length > MAX_FILE {
            return Err(Error::bad_file(path, format!("it is larger than {MAX_FILE} bytes")));
        }
        Ok(Some(Location { name, canonical: path.clone(), path }))
    }

    fn read(&self, location: &Location) -> Result<Vec<u8>, Error> {
        self.0.read(&location.name).map_err(|error| Error::io(&location.path, error))
    }

    fn beside(&self, name: &str) -> Vec<String> {
        let folder = name.rsplit_once('/').map_or("", |(folder, _)| folder);
        self.0.files_in(folder).iter().map(|other| beside(name, other)).collect()
    }

    fn path(&self, name: &str) -> PathBuf {
        Path::new("<package>").join(name.trim_start_matches('/'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::Assets;

    /// Each file holds its own name.
    struct Apk([&'static str; 3]);

    impl Package for Apk {
        fn length(&self, name: &str) -> Option<u64> {
            self.0.contains(&name).then_some(if name == "huge.bin" { u64::MAX } else { name.len() as u64 })
        }

        fn read(&self, name: &str) -> std::io::Result<Vec<u8>> {
            Ok(name.into())
        }

        fn files_in(&self, folder: &str) -> Vec<String> {
            let parts = self.0.iter().map(|name| name.rsplit_once('/').unwrap_or(("", name)));
            parts.filter(|parts| parts.0 == folder).map(|parts| parts.1.into()).collect()
        }
    }

    #[test]
    fn a_packaged_file_is_found_whatever_its_case_or_slashes() {
        let mut assets = Assets::new(Path::new("no such folder"));
        assets.mount_package(Box::new(Apk(["Top.txt", "levels/One.TXT", "huge.bin"])));
        assert_eq!(assets.bytes("top.txt").unwrap(), b"Top.txt");
        assert_eq!(assets.bytes("./levels\\one.txt").unwrap(), b"levels/One.TXT");
        assert!(assets.bytes("two.txt").unwrap_err().to_string().contains("<package>/two.txt"));
        assert!(assets.bytes("huge.bin").unwrap_err().to_string().contains("larger than"));
    }
}
