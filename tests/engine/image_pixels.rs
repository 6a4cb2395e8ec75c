//! Reading an image's pixels, and cutting one out of another.

use multiplane::prelude::*;
use multiplane::{Canvas, Image};

use crate::made::*;
use crate::support::*;

#[test]
fn a_frame_that_an_atlas_trimmed_and_turned_reads_as_its_original() -> GameResult {
    let mut game = with_fixtures("atlas");
    let assets = &mut game.context().assets;
    let original = image::open(fixture("atlas/loose.png"))?.to_rgba8();
    for image in [assets.image("loose.png")?, assets.atlas("hash.json")?.image("a")?] {
        assert_eq!(image.pixel_size(), original.dimensions().into());
        let read = image.to_rgba()?;
        assert_eq!(read.len(), original.len());
        for ((x, y, pixel), &read) in original.enumerate_pixels().zip(read.as_chunks::<4>().0) {
            let slack = u8::from(pixel[3] < 255);
            assert!(
                read.iter().zip(pixel.0).all(|(read, level)| read.abs_diff(level) <= slack),
                "{read:?} for {pixel:?}"
            );
            assert_eq!(image.pixel(x, y), Some(Color::from_bytes(read)), "({x}, {y})");
        }
        assert_eq!([image.pixel(original.width(), 0), image.pixel(0, u32::MAX)], [None; 2]);
    }
    Ok(())
}

#[test]
fn a_crop_keeps_its_density_and_must_be_inside() -> GameResult {
    let mut game = game();
    game.context().assets.mount_files([("map@2x.png", png(8, 6, |x, y| [x as u8, y as u8, 0, 255]))]);
    let whole = game.context().assets.image("map.png")?;
    let part = whole.crop((2, 4), (6, 2))?;
    assert_eq!(part.size(), vec2(3.0, 1.0));
    assert_eq!(part.crop((1, 1), (2, 1))?.to_rgba()?, [3, 5, 0, 255, 4, 5, 0, 255]);
    for (corner, size) in [((2, 4), (7, 2)), ((0, 0), (0, 1)), ((u32::MAX, 0), (2, 2))] {
        assert!(whole.crop(corner, size).unwrap_err().to_string().contains("inside the image of 8x6"));
    }
    assert!(whole.with_normals(&part).unwrap_err().to_string().contains("6x2"));
    Ok(())
}

#[test]
fn a_canvas_cannot_be_read() -> GameResult {
    let image = Canvas::new((2.0, 2.0))?.image();
    assert_eq!(image.pixel(0, 0), None);
    assert!(image.to_rgba().unwrap_err().to_string().contains("it is a canvas"));
    assert!(Image::from_rgba(2, 2, [0; 16])?.with_normals(&image).is_err());
    Ok(())
}
