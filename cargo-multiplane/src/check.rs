//! `cargo multiplane check`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use multiplane::{App, Assets};

use crate::assets::{self, AssetFile};
use crate::console;
use crate::project::{self, PackageOptions, Project};
use crate::viewer::format::Format;

#[derive(clap::Args)]
pub struct Options {
    /// A folder to check by itself, in place of a game's
    #[arg(conflicts_with_all = ["assets", "manifest_path", "package"])]
    folder: Option<PathBuf>,
    /// Also list the files that are passed over
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    package: PackageOptions,
}

/// The engine's features in a game's build.
type Features = BTreeSet<String>;

pub fn run(options: &Options) -> Result<()> {
    let (folder, features) = match &options.folder {
        Some(folder) => (std::path::absolute(folder)?, None),
        None => {
            let project = Project::open(&options.package, &project::host_triple()?)?;
            (project.assets(), Some(engine_features(&project)?))
        }
    };
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    let mut game = App::new("Check").assets(&folder).headless(|_| Ok(())).map_err(|error| anyhow!("{error}"))?;
    let assets = &mut game.context().assets;

    let files: Vec<_> = assets::list(&folder).collect();
    let progress = console::progress("Loading", files.len());
    let [mut loaded, mut passed_over, mut failed] = [0; 3];
    for file in progress.wrap_iter(files.into_iter()) {
        let outcome = file.and_then(|file| {
            progress.set_message(file.name.clone());
            Ok((load(&file, assets, features.as_ref())?, file.name))
        });
        match outcome {
            Ok((Some(_), _)) => loaded += 1,
            Ok((None, name)) => {
                passed_over += 1;
                if options.verbose {
                    progress.suspend(|| console::status("Passed over", name));
                }
            }
            Err(error) => {
                failed += 1;
                progress.suspend(|| println!("{error:#}"));
            }
        }
        assets.free_unused();
    }
    progress.finish_and_clear();
    let summary = format!("{loaded} loaded, {failed} failed, {passed_over} passed over");
    console::status("Checked", format_args!("{}: {summary}", folder.display()));
    ensure!(failed == 0, "{failed} of the files cannot be loaded");
    Ok(())
}

fn engine_features(project: &Project) -> Result<Features> {
    let engine = &project.engine()?.id;
    let nodes = project.metadata.resolve.iter().flat_map(|resolve| &resolve.nodes).filter(|node| node.id == *engine);
    Ok(nodes.flat_map(|node| &node.features).map(ToString::to_string).collect())
}

/// Gives no format for a file that is the game's own, or that only another file can load, as a map does its tileset.
fn load(file: &AssetFile, assets: &mut Assets, features: Option<&Features>) -> Result<Option<Format>> {
    let name = &*file.name;
    let Some(format) = Format::of(name, &assets.bytes(name)?) else { return Ok(None) };
    if let (Some(needed), Some(features)) = (format.feature(), features) {
        ensure!(features.contains(needed), "{name}: it needs multiplane's feature `{needed}`, which the game lacks");
    }
    let loaded = match format {
        Format::Image | Format::Jpeg | Format::Webp | Format::Svg | Format::Gif => assets.image(name).map(drop),
        Format::Atlas | Format::Aseprite => assets.atlas(name).map(drop),
        Format::DragonBones | Format::Spine => assets.rig(name).map(drop),
        Format::Font => assets.font(name).map(drop),
        Format::Emitter => assets.emitter(name).map(drop),
        Format::Ldtk | Format::TiledWorld => assets.world(name).map(drop),
        Format::TiledMap => assets.map(name).map(drop),
        Format::Sound => assets.sound(name).map(drop),
        Format::Material => assets.material(name).map(drop),
    };
    let own_path = format!("{}: ", file.path.display());
    loaded.map(|()| Some(format)).map_err(|error| {
        let message = error.to_string();
        anyhow!("{name}: {}", message.strip_prefix(&own_path).unwrap_or(&message))
    })
}
