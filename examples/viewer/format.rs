//! A game knows what each of its files is. The viewer has to tell from what is in one, or else from its name.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// One that needs no feature.
    Image,
    Jpeg,
    Webp,
    Svg,
    Gif,
    Aseprite,
    Atlas,
    DragonBones,
    Spine,
    Font,
    Emitter,
    Ldtk,
    TiledMap,
    TiledWorld,
    Sound,
    Material,
}

impl Format {
    /// There is none for a game's own file, nor for one that only another can load, such as a tileset.
    pub fn of(name: &str, bytes: &[u8]) -> Option<Self> {
        let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default();
        match &*extension {
            "tsx" | "tsj" | "tx" | "tj" | "ldtkl" | "md" | "html" => None,
            "wgsl" => Some(Self::Material),
            _ => Self::by_signature(bytes).or_else(|| Self::by_words(bytes)).or(Self::by_extension(&extension)),
        }
    }

    /// The feature of the engine that reads it.
    #[allow(dead_code, reason = "only `cargo multiplane check` asks")]
    pub fn feature(self) -> Option<&'static str> {
        Some(match self {
            Self::Image | Self::Gif | Self::Material => return None,
            Self::Jpeg => "jpeg",
            Self::Webp => "webp",
            Self::Svg => "svg",
            Self::Aseprite => "aseprite",
            Self::Atlas => "atlas",
            Self::DragonBones => "dragonbones",
            Self::Spine => "spine",
            Self::Font => "text",
            Self::Emitter => "particles",
            Self::Ldtk => "ldtk",
            Self::TiledMap | Self::TiledWorld => "tiled",
            Self::Sound => "audio",
        })
    }

    fn by_signature(bytes: &[u8]) -> Option<Self> {
        let has = |at: usize, mark: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
        Some(match () {
            () if has(0, b"\x89PNG") => Self::Image,
            () if has(0, b"\xff\xd8\xff") => Self::Jpeg,
            () if has(0, b"GIF8") => Self::Gif,
            () if has(0, b"RIFF") && has(8, b"WEBP") => Self::Webp,
            () if has(0, b"RIFF") && has(8, b"WAVE") || has(0, b"OggS") || has(0, b"ID3") => Self::Sound,
            () if has(4, b"\xe0\xa5") => Self::Aseprite,
            () if has(0, b"\0\x01\0\0\0") || has(0, b"OTTO") || has(0, b"ttcf") || has(0, b"BMF") => Self::Font,
            () => return None,
        })
    }

    /// One word is not enough: a game's own list of monsters may have a "skeleton".
    fn by_words(bytes: &[u8]) -> Option<Self> {
        // Without its zeros, UTF-16 shows the same words.
        let text = String::from_utf8_lossy(bytes).replace('\0', "");
        let all = |words: &[&str]| words.iter().all(|word| text.contains(word));
        let is_plist = text.starts_with("bplist") || all(&["<plist"]);
        Some(match () {
            () if all(&["<svg"]) => Self::Svg,
            () if all(&["\"defs\"", "\"levels\""]) => Self::Ldtk,
            () if all(&["<map", "tilewidth"]) || all(&["\"tilewidth\"", "\"tilesets\"", "\"layers\""]) => {
                Self::TiledMap
            }
            () if all(&["\"armature\"", "\"bone\""]) => Self::DragonBones,
            () if all(&["\"bones\"", "\"skeleton\""]) && (all(&["\"spine\""]) || all(&["\"skins\""])) => Self::Spine,
            () if all(&["lineHeight", "xadvance"]) => Self::Font,
            () if is_plist && (all(&["maxParticles"]) || all(&["particleLifespan"])) => Self::Emitter,
            () if is_plist && (all(&["frames", "metadata"]) || all(&["frames", "texture"])) => Self::Atlas,
            () if is_plist && all(&["animations", "frames", "delay"]) => Self::Atlas,
            () if all(&["\"frames\"", "\"frame\"", "\"w\""]) || all(&["<TextureAtlas"]) => Self::Atlas,
            () if all(&["filter:", "xy:"]) || all(&["size:", "bounds:", ".png"]) => Self::Atlas,
            () => return None,
        })
    }

    /// A damaged file, or one of a format that is not supported, goes to the loader that can say so.
    fn by_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "png" | "bmp" | "tga" | "tif" | "tiff" | "jpg" | "jpeg" | "webp" | "gif" => Self::Image,
            "svg" => Self::Svg,
            "ase" | "aseprite" => Self::Aseprite,
            "atlas" => Self::Atlas,
            "dbbin" => Self::DragonBones,
            "skel" => Self::Spine,
            "ttf" | "otf" | "ttc" | "woff" | "woff2" | "fnt" => Self::Font,
            "ldtk" => Self::Ldtk,
            "tmx" | "tmj" => Self::TiledMap,
            "world" => Self::TiledWorld,
            "wav" | "ogg" | "oga" | "mp3" | "flac" | "opus" | "m4a" => Self::Sound,
            _ => return None,
        })
    }
}
