//! Works out how a CSV file was saved: where its header is, what parts its cells, and how it writes numbers.

use super::units;

/// A title may take this many lines above the header.
const MOST_TITLE_LINES: usize = 200;
/// Each part of a text dump from LAMMPS or LIGGGHTS starts with this.
pub(super) const DUMP_ITEM: &str = "ITEM:";
const DUMP_HEADER: &str = "ITEM: ATOMS ";
/// A dump's other names for columns, each with the one that it can stand in for.
const DUMP_NAMES: [(&str, &str); 4] = [
    ("xu", "x"),
    ("yu", "y"),
    ("omegaz", "spin"),
    ("diameter", "radius"),
];
const DELIMITERS: [u8; 5] = [b',', b';', b'\t', b'|', b' '];

pub(super) struct Dialect {
    pub delimiter: u8,
    /// The names in the header, in lower case.
    pub columns: Vec<String>,
    /// The unit that each states, or nothing.
    pub units: Vec<String>,
    /// Whether the column `radius` holds diameters.
    pub has_diameters: bool,
    /// Where the header's line starts and ends.
    pub header: std::ops::Range<usize>,
}

pub(super) fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// The cells of a record without their padding. Between spaces, there are no empty ones.
pub(super) fn cells(record: &csv::StringRecord, delimiter: u8) -> impl Iterator<Item = &str> {
    let is_padding = |letter: char| {
        letter.is_whitespace() || matches!(letter, '"' | '\'' | '\u{feff}' | '\u{200b}' | '\u{1a}')
    };
    record
        .iter()
        .map(move |cell| cell.trim_matches(is_padding))
        .filter(move |cell| delimiter != b' ' || !cell.is_empty())
}

fn rename_dumped(columns: &mut [String]) {
    for (theirs, ours) in DUMP_NAMES {
        let place_of = |name: &str| columns.iter().position(|column| column == name);
        if let (Some(place), None) = (place_of(theirs), place_of(ours)) {
            columns[place] = ours.into();
        }
    }
}

impl Dialect {
    /// The header is the first line with an `x` and a `y`, unless the next such line shows that it was a title.
    pub fn detect(text: &str) -> Option<Self> {
        let mut found: Option<Self> = None;
        let mut start = 0;
        for line in text.split_inclusive('\n').take(MOST_TITLE_LINES) {
            let header = start..start + line.trim_end_matches('\n').len();
            start += line.len();
            // numpy writes the header as a comment.
            let line = line.trim_start_matches(['#', '%', ' ']);
            let dumped = line.strip_prefix(DUMP_HEADER);
            let line = dumped.unwrap_or(line);
            let candidate = DELIMITERS.into_iter().find_map(|delimiter| {
                let record = reader(line, delimiter).records().next()?.ok()?;
                let (mut columns, units): (Vec<String>, Vec<String>) =
                    cells(&record, delimiter).map(units::split).unzip();
                let had_radius = columns.iter().any(|column| column == "radius");
                if dumped.is_some() {
                    rename_dumped(&mut columns);
                }
                let has = |name: &str| columns.iter().any(|column| column == name);
                let has_diameters = has("radius") && !had_radius;
                (has("x") && has("y")).then(|| Self {
                    delimiter,
                    has_diameters,
                    columns,
                    units,
                    header: header.clone(),
                })
            });
            match candidate {
                Some(candidate) => found = Some(candidate),
                None if found.is_some()
                    && line.contains(|letter: char| letter.is_ascii_digit()) =>
                {
                    break;
                }
                None => {}
            }
        }
        found
    }
}

/// Reads numbers, and sees to it that one file uses one decimal mark.
#[derive(Default)]
pub(super) struct Numbers {
    mark: Option<char>,
    /// Whether some number could only have had a decimal comma.
    pub certain_comma: bool,
}

impl Numbers {
    /// The error continues a sentence about the cell.
    pub fn parse(&mut self, cell: &str) -> Result<f32, &'static str> {
        let mark = cell
            .bytes()
            .find(|byte| matches!(byte, b'.' | b','))
            .map(char::from);
        let plain = |_| cell.replace(',', ".").replace('\u{2212}', "-").parse();
        let value = cell.parse().or_else(plain).map_err(|_| match mark {
            Some(_) if cell.matches(['.', ',']).count() > 1 => {
                "is not a plain number; save it without thousands separators"
            }
            _ => "is not a number; correct it, or remove the row",
        })?;
        if mark.is_some_and(|mark| *self.mark.get_or_insert(mark) != mark) {
            return Err(
                "has another decimal mark than the numbers before it; use one, and no thousands separators",
            );
        }
        self.certain_comma |= mark == Some(',') && !could_be_thousands(cell);
        Ok(value)
    }
}

/// Whether a number is written like 1,234.
pub(super) fn could_be_thousands(cell: &str) -> bool {
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    cell.trim_start_matches(['-', '+', '\u{2212}'])
        .split_once(',')
        .is_some_and(|(front, back)| {
            (1..=3).contains(&front.len())
                && !front.starts_with('0')
                && back.len() == 3
                && digits(front)
                && digits(back)
        })
}
