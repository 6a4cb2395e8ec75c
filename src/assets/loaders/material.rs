//! Loads materials.

use std::any::Any;
use std::path::PathBuf;
use std::rc::Rc;

use crate::assets::Assets;
use crate::assets::cache::Asset;
use crate::assets::loader::{Files, Loader};
use crate::base::error::Error;
use crate::draw::{CompiledShader, Material, compile};
use crate::formats::File;

impl Assets {
    /// A WGSL file of up to 64 KiB, with its parameters at their defaults. It is checked here, with no GPU.
    ///
    /// When it is [loaded again](Self::watch), each node keeps the values whose names and types remain. If that fails,
    /// or a driver refuses it, the last good shader stays.
    pub fn material(&mut self, name: &str) -> Result<Material, Error> {
        let mut material = self.load(MaterialLoader, name)?;
        material.catch_up();
        Ok(material)
    }
}

#[derive(Clone)]
pub(in crate::assets) struct MaterialLoader;

impl Loader for MaterialLoader {
    type Decoded = (String, PathBuf, CompiledShader);
    type Asset = Material;

    fn decode(&self, file: File, _: &mut Files) -> Result<Self::Decoded, Error> {
        let compiled = compile(&crate::formats::text(&file.bytes)).map_err(|cause| file.fault(cause))?;
        Ok((file.name, file.path, compiled))
    }

    fn finish(&self, (name, path, compiled): Self::Decoded, _: &mut Assets) -> Result<Material, Error> {
        Ok(Material::new(name, path, compiled))
    }
}

impl Asset for Material {
    fn is_shared(&self) -> bool {
        self.is_shared()
    }

    fn reloads(&self) -> bool {
        true
    }

    fn absorb(&self, fresh: Rc<dyn Any>) {
        if let Some(fresh) = fresh.downcast_ref() {
            self.replace_shader(fresh);
        }
    }
}
