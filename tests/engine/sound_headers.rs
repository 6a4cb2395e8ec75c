//! WAV and Ogg files whose headers are slightly wrong, which ordinary players play all the same.

use crate::made::*;

/// How many frames a file of 8 kHz has.
fn frames(file: Vec<u8>) -> Result<u32, String> {
    let sound = game_with((8.0, 8.0), vec![("a", file)]).context().assets.sound("a");
    sound.map(|sound| (sound.duration() * 8000.0).round() as u32).map_err(|error| error.to_string())
}

/// A chunk, without the byte that pads an odd one.
fn chunk(kind: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [kind.as_slice(), &(body.len() as u32).to_le_bytes(), body].concat()
}

fn riff(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE".as_slice(), &chunks.concat()].concat())
}

fn words(words: &[i16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn format(tag: i16, channels: i16, block: i16, bits: i16, more: &[u8]) -> Vec<u8> {
    let rates = [8000, 8000 * block as u32].map(u32::to_le_bytes).concat();
    chunk(b"fmt ", &[words(&[tag, channels]), rates, words(&[block, bits]), more.into()].concat())
}

/// The format of WAVE_FORMAT_EXTENSIBLE, in mono. `spare` is a count of bytes after the usual ones.
fn extensible(tag: i16, bits: i16, valid: i16, speakers: u32, spare: i16) -> Vec<u8> {
    let guid = [words(&[tag, 0, 0, 16]), vec![0x80, 0, 0, 0xaa, 0, 0x38, 0x9b, 0x71]].concat();
    let more = [words(&[22 + spare, valid]), speakers.to_le_bytes().into(), guid, vec![0; spare as usize]];
    format(-2, 1, bits / 8, bits, &more.concat())
}

fn mono() -> Vec<u8> {
    format(1, 1, 2, 16, &[])
}

/// 2,000 frames of some bytes each.
fn data(block: usize) -> Vec<u8> {
    chunk(b"data", &vec![0x20; 2000 * block])
}

/// A plain WAV of 2,000 frames, with other lengths claimed for the whole and for its data.
fn claiming(whole: u32, samples: u32) -> Vec<u8> {
    let mut file = riff(&[mono(), data(2)]);
    file[4..8].copy_from_slice(&whole.to_le_bytes());
    file[40..44].copy_from_slice(&samples.to_le_bytes());
    file
}

fn ogg_page(flags: u8, position: u64, serial: u32, number: u32, lacing: &[u8], body: &[u8]) -> Vec<u8> {
    let numbers = [serial, number, 0].map(u32::to_le_bytes).concat();
    let head = [b"OggS\0".as_slice(), &[flags], &position.to_le_bytes(), &numbers, &[lacing.len() as u8]].concat();
    let mut page = [&head, lacing, body].concat();
    let step =
        |crc: u32, byte: &u8| (0..8).fold(crc ^ (*byte as u32) << 24, |c, _| (c << 1) ^ (0x04c1_1db7 * (c >> 31)));
    let crc = page.iter().fold(0, step);
    page[22..26].copy_from_slice(&crc.to_le_bytes());
    page
}

/// A Vorbis stream of 768 frames, 256 to a page, made of the packets of `click.ogg`.
fn ogg(serial: u32) -> Vec<u8> {
    let mut rest = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/sound/click.ogg")).as_slice();
    let [first, headers, sound] = [(); 3].map(|()| {
        let (lacing, after) = rest[27..].split_at(rest[26].into());
        let (body, after) = after.split_at(lacing.iter().map(|&length| usize::from(length)).sum());
        rest = after;
        (lacing, body)
    });
    let last = (&sound.0[1..], &sound.1[sound.0[0].into()..]);
    let pages = [(2, 0, first), (0, 0, headers), (0, 256, sound), (0, 512, last), (4, 768, last)];
    (0..).zip(pages).flat_map(|(at, (flags, end, page))| ogg_page(flags, end, serial, at, page.0, page.1)).collect()
}

#[test]
fn wav_whose_riff_length_is_too_small() {
    for length in [0, 36, 4028] {
        assert_eq!(frames(claiming(length, 4000)), Ok(2000), "a length of {length}");
    }
}

#[test]
fn wav_whose_lengths_were_never_filled_in() {
    for (whole, samples) in [(36, 0), (0, 0), (4036, 0), (4036, u32::MAX), (u32::MAX, u32::MAX)] {
        assert_eq!(frames(claiming(whole, samples)), Ok(2000), "lengths of {whole} and {samples}");
    }
}

#[test]
fn wav_whose_data_claims_more_than_the_whole() {
    assert_eq!(frames(claiming(4036, 9000)), Ok(2000));
}

#[test]
fn wav_with_its_data_before_its_format() {
    assert_eq!(frames(riff(&[data(2), mono()])), Ok(2000));
}

#[test]
fn wav_with_an_odd_chunk_that_is_not_padded() {
    assert_eq!(frames(riff(&[mono(), chunk(b"note", b"abc"), data(2)])), Ok(2000));
}

#[test]
fn wav_whose_list_of_titles_is_damaged() {
    let unpadded = [b"INFO".to_vec(), chunk(b"INAM", b"ab\0"), chunk(b"IART", b"cd\0")].concat();
    let overlong = b"INFOINAM\x28\0\0\0abcd".to_vec();
    for list in [unpadded, overlong, vec![]] {
        assert_eq!(frames(riff(&[mono(), chunk(b"LIST", &list), data(2)])), Ok(2000), "{list:?}");
    }
}

#[test]
fn wav_with_an_odd_list_before_its_data() {
    let list = chunk(b"LIST", &[b"INFO".to_vec(), chunk(b"INAM", b"ab\0")].concat());
    assert_eq!(frames(riff(&[mono(), list, vec![0], data(2)])), Ok(2000));
}

#[test]
fn wav_with_a_long_fact_chunk() {
    assert_eq!(frames(riff(&[mono(), chunk(b"fact", &words(&[2000, 0, 0, 0])), data(2)])), Ok(2000));
}

#[test]
fn wav_with_spare_bytes_after_its_format() {
    for format in [format(1, 1, 2, 16, &words(&[2, 0])), extensible(1, 16, 16, 4, 2)] {
        assert_eq!(frames(riff(&[format, data(2)])), Ok(2000));
    }
}

#[test]
fn wav_in_a_law_or_mu_law_with_either_length_of_format() {
    for format in [format(6, 1, 1, 8, &[]), format(7, 1, 1, 8, &[]), extensible(7, 8, 8, 4, 0)] {
        assert_eq!(frames(riff(&[format, data(1)])), Ok(2000));
    }
}

#[test]
fn wav_whose_samples_do_not_fill_their_bytes() {
    for (block, bits) in [(2, 12), (3, 20)] {
        assert_eq!(frames(riff(&[format(1, 1, block, bits, &[]), data(block as usize)])), Ok(2000), "{bits} bits");
    }
}

#[test]
fn wav_of_24_bits_in_four_bytes() {
    assert_eq!(frames(riff(&[format(1, 1, 4, 24, &[]), data(4)])), Ok(2000));
}

#[test]
fn wav_of_floats_that_gives_no_count_of_valid_bits() {
    assert_eq!(frames(riff(&[extensible(3, 32, 0, 4, 0), data(4)])), Ok(2000));
}

#[test]
fn wav_meant_for_all_speakers() {
    assert_eq!(frames(riff(&[extensible(1, 16, 16, 1 << 31, 0), data(2)])), Ok(2000));
}

#[test]
fn wav_of_six_channels_is_mixed_down() {
    assert_eq!(frames(riff(&[format(1, 6, 12, 16, &[]), data(12)])), Ok(2000));
}

#[test]
fn wav_in_the_rf64_wrapper() {
    let lengths = [[4072u64, 4000, 2000].map(u64::to_le_bytes).concat(), vec![0; 4]].concat();
    let head = [b"RF64\xff\xff\xff\xffWAVE".to_vec(), chunk(b"ds64", &lengths), mono()].concat();
    assert_eq!(frames([head.as_slice(), b"data\xff\xff\xff\xff", &[0x20; 4000]].concat()), Ok(2000));
}

#[test]
fn wav_in_microsoft_adpcm() {
    // Four silent blocks of 500 samples.
    let more = words(&[32, 500, 7, 256, 0, 512, -256, 0, 0, 192, 64, 240, 0, 460, -208, 392, -232]);
    assert_eq!(frames(riff(&[format(2, 1, 256, 4, &more), chunk(b"data", &[0; 1024])])), Ok(2000));
}

#[test]
fn wav_in_adpcm_keeps_a_short_last_block() {
    // A block of 505 samples, and one of 257.
    assert_eq!(frames(riff(&[format(0x11, 1, 256, 4, &words(&[2, 505])), chunk(b"data", &[0; 388])])), Ok(762));
}

#[test]
fn ogg_after_an_id3_tag() {
    assert_eq!(frames([b"ID3\x03\0\0\0\0\0\x14".to_vec(), vec![0; 20], ogg(1)].concat()), Ok(768));
}

#[test]
fn ogg_that_is_cut_short_keeps_its_whole_pages() {
    let file = ogg(1);
    assert_eq!(frames(file.clone()), Ok(768));
    assert_eq!(frames(file[..file.len() - 20].into()), Ok(512));
}

#[test]
fn ogg_whose_last_page_is_damaged_keeps_the_others() {
    let mut file = ogg(1);
    *file.last_mut().unwrap() ^= 1;
    assert_eq!(frames(file), Ok(512));
}

#[test]
fn ogg_of_chained_streams_plays_them_in_turn() {
    for serial in [2, 1] {
        assert_eq!(frames([ogg(1), ogg(serial)].concat()), Ok(1536), "a second serial of {serial}");
    }
}

#[test]
fn ogg_whose_last_page_is_not_marked_as_the_last() {
    let file = ogg(1);
    let last = file.windows(4).rposition(|bytes| bytes == b"OggS").unwrap();
    let (lacing, body) = file[last + 27..].split_at(file[last + 26].into());
    assert_eq!(frames([&file[..last], &ogg_page(0, 768, 1, 4, lacing, body)].concat()), Ok(768));
}

#[test]
fn wav_that_claims_one_sample_too_many() {
    assert_eq!(frames(claiming(4038, 4002)), Ok(2000));
}

#[test]
fn wav_in_ima_adpcm() {
    // Four silent blocks of 505 samples.
    assert_eq!(frames(riff(&[format(0x11, 1, 256, 4, &words(&[2, 505])), chunk(b"data", &[0; 1024])])), Ok(2020));
}

#[test]
fn a_block_size_that_the_byte_rate_belies_is_ignored() {
    let mut file = riff(&[mono(), data(2)]);
    file[32] = 4;
    assert_eq!(frames(file), Ok(2000));
}

#[test]
fn a_format_that_claims_two_bytes_more_than_it_has_is_read() {
    let mut file = riff(&[mono(), data(2)]);
    file[16] = 18;
    assert_eq!(frames(file), Ok(2000));
}

#[test]
fn the_chunks_after_the_samples_of_an_rf64_file_are_not_sound() {
    let lengths = [0, 4000, 2000, 0].map(u64::to_le_bytes).concat();
    let mut samples = data(2);
    samples[4..8].fill(0xff);
    let mut file = riff(&[chunk(b"ds64", &lengths[..28]), mono(), samples, chunk(b"LIST", &[b'x'; 400])]);
    file[..4].copy_from_slice(b"RF64");
    assert_eq!(frames(file), Ok(2000));
}
