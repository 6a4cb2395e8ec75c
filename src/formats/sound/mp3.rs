//! Finds the packets of an MP3 file by their headers.
//!
//! Only an optional first packet says how long such a file is, and that is wrong once files have been cut or joined.

/// How far in the first packet may be. What is before it is an unknown tag, or the end of a packet that was cut.
const FURTHEST_START: usize = 1 << 20;
/// So many headers in a row are no accident.
const CONVINCING: usize = 4;

#[derive(Clone, Copy)]
struct Header {
    bytes: usize,
    frames: u64,
}

pub(super) struct Stream {
    pub start: usize,
    /// Of its first packet.
    pub first_bytes: usize,
    pub frames_a_packet: u64,
    /// In all its packets.
    pub frames: u64,
}

fn header(bytes: &[u8]) -> Option<Header> {
    const KILOBITS: [[usize; 14]; 2] = [
        [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
        [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
    ];
    let [0xff, kind, rates, _, ..] = *bytes else { return None };
    // Layer III of MPEG 1, 2 and 2.5.
    let (frames, halvings) = match kind & !1 {
        0xfa => (1152, 0),
        0xf2 => (576, 1),
        0xe2 => (576, 2),
        _ => return None,
    };
    let kilobits = KILOBITS[usize::from(halvings == 0)].get(usize::from(rates >> 4).checked_sub(1)?)?;
    let rate = [44_100, 48_000, 32_000].get(usize::from(rates >> 2 & 3))? >> halvings;
    Some(Header { bytes: frames * 125 * kilobits / rate + usize::from(rates >> 1 & 1), frames: frames as u64 })
}

/// The whole packets that follow each other from the start of some bytes.
fn packets(mut bytes: &[u8]) -> impl Iterator<Item = Header> {
    std::iter::from_fn(move || {
        let header = header(bytes)?;
        bytes.split_off(..header.bytes).map(|_| header)
    })
}

fn starts_packets(bytes: &[u8]) -> bool {
    packets(bytes).nth(CONVINCING - 1).is_some()
}

pub(super) fn find(bytes: &[u8]) -> Option<Stream> {
    let is_start = |&at: &usize| starts_packets(&bytes[at..]);
    let start = (0..bytes.len().min(FURTHEST_START)).find(is_start)?;
    let (first, mut frames, mut next) = (header(&bytes[start..])?, 0, Some(start));
    while let Some(mut at) = next {
        for packet in packets(&bytes[at..]) {
            (at, frames) = (at + packet.bytes, frames + packet.frames);
        }
        next = (at..bytes.len()).find(is_start);
    }
    Some(Stream { start, first_bytes: first.bytes, frames_a_packet: first.frames, frames })
}
