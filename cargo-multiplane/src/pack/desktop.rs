//! Lays a game out for Linux, Windows or macOS.

use std::path::{Component, Path};

use anyhow::{Context, Result, bail};
use cargo_metadata::Package;
use image::imageops::FilterType;

use super::contents::{Contents, Entry};
use super::notices;
use crate::assets::AssetFile;
use crate::console;
use crate::project::{Built, Project};

const ICON: &str = "icon.png";

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Linux,
    Windows,
    MacOs,
}

impl System {
    pub fn of(triple: &str) -> Result<Self> {
        Ok(match triple {
            _ if triple.contains("-windows-") => Self::Windows,
            _ if triple.ends_with("-apple-darwin") => Self::MacOs,
            _ if triple.contains("-linux-") && !triple.contains("android") => Self::Linux,
            _ => bail!("cannot pack for {triple}: only Linux, Windows, macOS and the web are known"),
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux",
            Self::Windows => "windows",
            Self::MacOs => "macos",
        }
    }
}

pub struct Game<'a> {
    pub package: &'a Package,
    pub name: &'a str,
    pub executable: &'a Path,
}

impl Game<'_> {
    /// `assets_name` is the folder that the game looks for beside itself.
    pub fn lay_out(
        &self,
        system: System,
        assets_name: &Path,
        assets: Vec<AssetFile>,
        notices: String,
    ) -> Result<Contents> {
        let (name, mut contents) = (self.name, Contents::new());
        let (program, resources) = match system {
            System::Linux => (name.into(), String::new()),
            System::Windows => (format!("{name}.exe"), String::new()),
            System::MacOs => (format!("{name}.app/Contents/MacOS/{name}"), format!("{name}.app/Contents/Resources/")),
        };
        if system == System::MacOs {
            let icon = assets.iter().find(|file| file.name == ICON).map(|file| icns(&file.path)).transpose()?;
            contents.insert(format!("{name}.app/Contents/Info.plist"), Entry::Bytes(self.info_plist(icon.is_some())?));
            contents.extend(icon.map(|icon| (format!("{resources}icon.icns"), Entry::Bytes(icon))));
        }
        contents.insert(program, Entry::Executable(self.executable.into()));
        contents.insert(format!("{resources}{}", notices::FILE), Entry::Bytes(notices.into()));
        let folder = resources + &inner_folder(assets_name)?;
        contents.extend(assets.into_iter().map(|file| (format!("{folder}{}", file.name), Entry::File(file.path))));
        Ok(contents)
    }

    fn info_plist(&self, has_icon: bool) -> Result<Vec<u8>> {
        let version = &self.package.version;
        let version = format!("{}.{}.{}", version.major, version.minor, version.patch);
        let own_identifier = self.package.metadata["multiplane"]["bundle-id"].as_str().map(String::from);
        let identifier = own_identifier.unwrap_or(format!("game.multiplane.{}", self.name.replace('_', "-")));
        let mut info = plist::Dictionary::from_iter([
            ("CFBundleName", self.name),
            ("CFBundleExecutable", self.name),
            ("CFBundleIdentifier", &identifier),
            ("CFBundlePackageType", "APPL"),
            ("CFBundleShortVersionString", &version),
            ("CFBundleVersion", &version),
            ("LSApplicationCategoryType", "public.app-category.games"),
        ]);
        info.insert("NSHighResolutionCapable".into(), true.into());
        if has_icon {
            info.insert("CFBundleIconFile".into(), "icon.icns".into());
        }
        let mut bytes = Vec::new();
        plist::Value::Dictionary(info).to_writer_xml(&mut bytes)?;
        Ok(bytes)
    }
}

/// With a slash after each of its parts.
pub fn inner_folder(path: &Path) -> Result<String> {
    let parts = path.components().filter(|part| *part != Component::CurDir).map(|part| match part {
        Component::Normal(name) => Ok(format!("{}/", name.to_string_lossy())),
        _ => bail!("--assets: a packed game cannot find {}, which is not within its own folder", path.display()),
    });
    parts.collect()
}

fn icns(path: &Path) -> Result<Vec<u8>> {
    let image = image::open(path).with_context(|| format!("cannot make an icon of {}", path.display()))?;
    let (mut family, mut bytes) = (icns::IconFamily::new(), Vec::new());
    for side in [16, 32, 128, 256, 512] {
        let pixels = image.resize_to_fill(side, side, FilterType::CatmullRom).into_rgba8().into_raw();
        family.add_icon(&icns::Image::from_data(icns::PixelFormat::RGBA, side, side, pixels)?)?;
    }
    family.write(&mut bytes)?;
    Ok(bytes)
}

pub fn warn_if_silent(project: &Project, built: &Built, system: System, assets: &[AssetFile]) {
    let is_sound =
        |file: &AssetFile| [".wav", ".ogg", ".mp3"].iter().any(|end| file.name.to_lowercase().ends_with(end));
    if system == System::Linux && !built.has_engine_feature(project, "alsa") && assets.iter().any(is_sound) {
        console::warning(
            "the game will be silent on Linux. Install libasound2-dev, and add `--features multiplane/alsa`",
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lay_out(triple: &str, assets_name: &str) -> Result<Contents> {
        let metadata = cargo_metadata::MetadataCommand::new().no_deps().exec()?;
        let game = Game { package: &metadata.packages[0], name: "big_bear", executable: Path::new("built") };
        let assets = crate::assets::list(Path::new("assets")).collect::<Result<_>>()?;
        game.lay_out(System::of(triple)?, Path::new(assets_name), assets, "Notices".into())
    }

    #[test]
    fn assets_lie_beside_the_executable_under_the_name_that_the_game_uses() -> Result<()> {
        let contents = lay_out("x86_64-pc-windows-msvc", "./data/art")?;
        assert_eq!(Vec::from_iter(contents.keys()), [notices::FILE, "big_bear.exe", "data/art/icon.png"]);
        assert!(lay_out("x86_64-unknown-linux-gnu", "../art").is_err());
        Ok(())
    }

    #[test]
    fn a_macos_bundle_names_its_executable_and_its_icon() -> Result<()> {
        let contents = lay_out("aarch64-apple-darwin", "assets")?;
        let file = |name: &str| &contents[&format!("big_bear.app/Contents/{name}")];
        let (mut info, mut icon) = (Vec::new(), Vec::new());
        file("Info.plist").copy_to(&mut info)?;
        let info = plist::Value::from_reader_xml(&*info)?.into_dictionary().unwrap();
        let named = |key: &str| info[key].as_string().unwrap();
        assert_eq!(named("CFBundleIdentifier"), "game.multiplane.big-bear");
        assert_eq!(file(&format!("MacOS/{}", named("CFBundleExecutable"))).unix_mode(), 0o755);
        file(&format!("Resources/{}", named("CFBundleIconFile"))).copy_to(&mut icon)?;
        assert_eq!(icns::IconFamily::read(&*icon)?.available_icons().len(), 5);
        assert!(matches!(file("Resources/assets/icon.png"), Entry::File(_)));
        Ok(())
    }
}
