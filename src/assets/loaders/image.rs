//! Loads images.

use std::any::Any;
use std::rc::Rc;

use image::RgbaImage;

use crate::assets::Assets;
use crate::assets::cache::Asset;
use crate::assets::loader::{Files, Loader};
use crate::assets::search::Search;
use crate::base::asset_name::density;
use crate::base::error::Error;
use crate::draw::{Image, ImageData, premultiply};
use crate::formats::File;
use crate::scene::visual::Sprite;

impl Assets {
    /// A sprite that shows an image file.
    pub fn sprite(&mut self, name: &str) -> Result<Sprite, Error> {
        self.image(name).map(Sprite::new)
    }

    /// A PNG, JPEG, WebP, GIF, BMP, TGA or Aseprite file, of which the first frame. With the feature `svg`, an SVG file,
    /// which is drawn anew to be sharp at the size that it is seen.
    pub fn image(&mut self, name: &str) -> Result<Image, Error> {
        self.load(ImageLoader, name)
    }
}

#[derive(Clone)]
pub(in crate::assets) struct ImageLoader;

impl Loader for ImageLoader {
    type Decoded = ImageData;
    type Asset = Image;
    const HAS_NORMALS: bool = true;

    fn decode(&self, file: File, files: &mut Files) -> Result<ImageData, Error> {
        #[cfg(feature = "svg")]
        if crate::formats::image::kind(&file.bytes) == Some(crate::formats::image::Kind::Svg) {
            let drawing = crate::formats::svg::parse(&file.bytes).map_err(|cause| file.fault(cause))?;
            files.report(&file.path, &drawing.skipped);
            let data = ImageData::from_premultiplied(drawing.draw(drawing.size), density(&file.name));
            return Ok(data.redrawn_by(Box::new(move |size| drawing.draw(size))));
        }
        let rgba = decode_image(&file)?;
        let normals = normals_of(&file, &rgba, files)?.map(|normals| ImageData::from_premultiplied(normals, 1.0));
        let data = ImageData::from_straight(rgba, density(&file.name));
        Ok(match normals {
            Some(normals) => data.with_normals(&normals),
            None => data,
        })
    }

    fn finish(&self, data: ImageData, _: &mut Assets) -> Result<Image, Error> {
        Ok(data.into_image())
    }
}

/// With straight alpha.
pub(super) fn decode_image(file: &File) -> Result<RgbaImage, Error> {
    crate::formats::image::decode_named(&file.bytes, &file.name).map_err(|cause| file.fault(cause))
}

/// The premultiplied normal map of an image file, if it has one and they are looked for.
pub(super) fn normals_of(file: &File, image: &RgbaImage, files: &mut Files) -> Result<Option<RgbaImage>, Error> {
    if files.normal_map_suffix.is_empty() {
        return Ok(None);
    }
    let map = match files.read(&Search::companion(&file.name, &files.normal_map_suffix)) {
        Err(Error::NotFound { .. }) => return Ok(None),
        map => map?,
    };
    let mut normals = decode_image(&map)?;
    if normals.dimensions() != image.dimensions() {
        let [ours, theirs] = [&normals, image].map(|rgba| format!("{}x{}", rgba.width(), rgba.height()));
        return Err(map.fault(format!("it is {ours}, but is the normal map of {}, which is {theirs}", file.name)));
    }
    premultiply(&mut normals);
    Ok(Some(normals))
}

impl Asset for Image {
    fn is_shared(&self) -> bool {
        self.is_shared()
    }

    fn each_image(&self, visit: &mut dyn FnMut(&Image)) {
        visit(self);
    }

    fn reloads(&self) -> bool {
        true
    }

    fn absorb(&self, fresh: Rc<dyn Any>) {
        if let Some(fresh) = fresh.downcast_ref::<Self>() {
            self.replace_with(fresh.clone());
        }
    }
}
