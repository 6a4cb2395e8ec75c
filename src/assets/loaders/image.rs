//! Loads images.

use std::any::Any;
use std::rc::Rc;

use image::RgbaImage;

use crate::assets::Assets;
use crate::assets::cache::Asset;
use crate::assets::loader::{Files, Loader};
use crate::base::asset_name::density;
use crate::base::error::Error;
use crate::draw::{Image, ImageData};
use crate::formats::File;
use crate::scene::visual::Sprite;

impl Assets {
    /// A sprite that shows an image file.
    pub fn sprite(&mut self, name: &str) -> Result<Sprite, Error> {
        self.image(name).map(Sprite::new)
    }

    /// A PNG, JPEG or WebP file.
    pub fn image(&mut self, name: &str) -> Result<Image, Error> {
        self.load(ImageLoader, name)
    }
}

#[derive(Clone)]
pub(super) struct ImageLoader;

impl Loader for ImageLoader {
    type Decoded = ImageData;
    type Asset = Image;

    fn decode(&self, file: File, _: &mut Files) -> Result<ImageData, Error> {
        Ok(ImageData::from_straight(decode_image(&file)?, density(&file.name)))
    }

    fn finish(&self, data: ImageData, _: &mut Assets) -> Result<Image, Error> {
        Ok(data.into_image())
    }
}

/// With straight alpha.
pub(super) fn decode_image(file: &File) -> Result<RgbaImage, Error> {
    crate::formats::image::decode(&file.bytes).map_err(|cause| file.fault(cause))
}

impl Asset for Image {
    fn is_shared(&self) -> bool {
        self.is_shared()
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
