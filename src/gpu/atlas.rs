//! The texture array that holds the atlas pages.

use glam::UVec2;

use super::{Gpu, Pipelines, extent, texture};
use crate::draw::{PAGE_SIDE, Pages};

pub(super) struct AtlasTexture {
    texture: wgpu::Texture,
    /// With the texture of records that it was made for.
    bindings: Option<(wgpu::Texture, wgpu::BindGroup)>,
}

impl AtlasTexture {
    /// Brings the texture, if there is one yet, up to date with the pages.
    pub fn update<'a>(slot: &'a mut Option<Self>, pages: &mut Pages, gpu: &Gpu) -> &'a mut Self {
        let needed = pages.count().max(1);
        let atlas = slot.get_or_insert_with(|| {
            let atlas = Self::new(needed, gpu);
            atlas.upload(pages, gpu);
            atlas
        });
        let layers = atlas.texture.depth_or_array_layers();
        if layers < needed || layers >= 2 * needed || pages.uploaded_layers().any(|[from, to]| from != to) {
            let roomy = if layers < needed { needed.max(layers + layers / 2) } else { needed };
            let old = std::mem::replace(atlas, Self::new(roomy, gpu));
            atlas.copy_from(&old, pages, gpu);
        }
        atlas.upload(pages, gpu);
        atlas
    }

    fn new(layers: u32, gpu: &Gpu) -> Self {
        let usage =
            wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST;
        let mut descriptor = texture("atlas pages", UVec2::splat(PAGE_SIDE), usage);
        descriptor.size.depth_or_array_layers = layers.min(gpu.device.limits().max_texture_array_layers);
        // GL needs to be told that a texture of one layer is an array.
        descriptor.texture_binding_view_dimension = Some(wgpu::TextureViewDimension::D2Array);
        Self { texture: gpu.device.create_texture(&descriptor), bindings: None }
    }

    pub fn bindings(&mut self, records: &wgpu::Texture, pipelines: &Pipelines) -> wgpu::BindGroup {
        self.bindings.take_if(|(bound, _)| bound != records);
        self.bindings.get_or_insert_with(|| (records.clone(), pipelines.bind_atlas(&self.texture, records))).1.clone()
    }

    pub fn at(&self, corner: UVec2, layer: u32) -> wgpu::TexelCopyTextureInfo<'_> {
        let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: layer };
        wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() }
    }

    /// The copies are submitted at once, since writes that are queued later would otherwise come before them.
    fn copy_from(&self, old: &Self, pages: &Pages, gpu: &Gpu) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for [from, to] in pages.uploaded_layers() {
            let page = extent(UVec2::splat(PAGE_SIDE));
            encoder.copy_texture_to_texture(old.at(UVec2::ZERO, from), self.at(UVec2::ZERO, to), page);
        }
        gpu.queue.submit([encoder.finish()]);
    }

    fn upload(&self, pages: &mut Pages, gpu: &Gpu) {
        pages.upload(|patch, bytes| {
            let size = patch.bordered_size();
            let layout =
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * size.x), rows_per_image: None };
            gpu.queue.write_texture(self.at(patch.corner, patch.page), bytes, layout, extent(size));
        });
    }
}
