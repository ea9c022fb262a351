//! The frame of a snapshot: tagged sections, each with a checksum.

use std::io::{self, Write};

use jostle_core::internal::error;
use jostle_core::{ErrorKind, Result};

type Tag = [u8; 4];

pub(super) fn damaged(what: impl Into<String>) -> jostle_core::Error {
    error(ErrorKind::Invalid, what)
}

pub(super) fn bytes_of<const WORDS: usize>(records: impl Iterator<Item = [u32; WORDS]>) -> Vec<u8> {
    let mut bytes = Vec::new();
    records.for_each(|record| bytes.extend_from_slice(record.map(u32::to_le_bytes).as_flattened()));
    bytes
}

pub(super) fn records_in<const WORDS: usize>(
    bytes: &[u8],
) -> Result<impl ExactSizeIterator<Item = [u32; WORDS]>> {
    let (words, loose_bytes) = bytes.as_chunks::<4>();
    match words.as_chunks::<WORDS>() {
        (records, []) if loose_bytes.is_empty() => {
            Ok(records.iter().map(|record| record.map(u32::from_le_bytes)))
        }
        _ => Err(damaged("a section ends in the middle of a record")),
    }
}

pub(super) fn write_section(out: &mut impl Write, tag: &Tag, payload: &[u8]) -> io::Result<()> {
    let mut checksum = crc32fast::Hasher::new();
    for part in [tag, &(payload.len() as u64).to_le_bytes()[..], payload] {
        checksum.update(part);
        out.write_all(part)?;
    }
    out.write_all(&checksum.finalize().to_le_bytes())
}

pub(super) struct Sections<'a>(Vec<(&'a Tag, &'a [u8])>);

impl<'a> Sections<'a> {
    pub(super) fn split(mut rest: &'a [u8]) -> Result<Self> {
        let mut sections = Vec::new();
        while sections.last().is_none_or(|&(tag, _)| tag != b"END ") {
            let section = || {
                let (tag, after) = rest.split_first_chunk::<4>()?;
                let (length, after) = after.split_first_chunk::<8>()?;
                let (payload, after) =
                    after.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
                Some((tag, payload, after.split_first_chunk::<4>()?))
            };
            let (tag, payload, (checksum, after)) =
                section().ok_or_else(|| damaged("it is cut short"))?;
            if crc32fast::hash(&rest[..12 + payload.len()]).to_le_bytes() != *checksum {
                return Err(damaged("a checksum does not match"));
            }
            sections.push((tag, payload));
            rest = after;
        }
        if rest.is_empty() {
            Ok(Self(sections))
        } else {
            Err(damaged("it goes on after its end"))
        }
    }

    pub(super) fn get(&self, wanted: &Tag) -> Result<&'a [u8]> {
        let found = self
            .0
            .iter()
            .find(|(tag, _)| *tag == wanted)
            .map(|&(_, payload)| payload);
        found.ok_or_else(|| damaged(format!("it has no {} section", wanted.escape_ascii())))
    }

    pub(super) fn json<T: serde::de::DeserializeOwned>(&self, tag: &Tag) -> Result<T> {
        let unreadable = |cause| {
            damaged(format!(
                "its {} section cannot be read: {cause}",
                tag.escape_ascii()
            ))
        };
        serde_json::from_slice(self.get(tag)?).map_err(unreadable)
    }
}
