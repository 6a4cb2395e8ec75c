//! Parsers: bytes in, plain data out. Errors are causes without a path; `assets` adds that.

pub mod image;
