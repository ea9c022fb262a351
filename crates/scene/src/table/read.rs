use jostle_core::internal::{any_turns, error};
use jostle_core::{BallDef, Error, ErrorKind, Result, World};

use super::dialect::{DUMP_ITEM, Dialect, Numbers, cells, could_be_thousands, reader};
use super::units;
use crate::build::check_room;
use crate::text::{Source, parse_color, suggestion};

const COLUMNS: [&str; 9] = [
    "x", "y", "vx", "vy", "radius", "mass", "angle", "spin", "color",
];
/// These are read only where something turns.
const TURNING: [&str; 2] = ["angle", "spin"];
const RADIUS: usize = 4;
const COLOR: usize = 8;

struct Table<'a> {
    source: Source<'a>,
    dialect: Dialect,
    /// For each column of the file, its place in [`COLUMNS`].
    roles: Vec<Option<usize>>,
    /// What each of [`COLUMNS`] is multiplied by.
    scales: [f64; COLUMNS.len()],
    numbers: Numbers,
    /// The first number like 1,234, and where its row starts.
    doubtful: Option<(usize, String)>,
    /// Whether the next row is the first, which may hold units.
    is_first: bool,
}

/// Adds a ball like `template` for each row, and returns any warnings.
pub(crate) fn import(
    source: Source<'_>,
    template: BallDef,
    world: &mut World,
) -> Result<Vec<String>> {
    let Some(dialect) = Dialect::detect(source.text) else {
        let message = "no line names the columns `x` and `y`; start the file with a header such as x,y,radius";
        return Err(error(
            ErrorKind::Invalid,
            source.underline(0..usize::MAX, message),
        ));
    };
    let body = dialect.header.end;
    let delimiter = dialect.delimiter;
    let mut table = Table {
        source,
        dialect,
        roles: Vec::new(),
        scales: [1.0; COLUMNS.len()],
        numbers: Numbers::default(),
        doubtful: None,
        is_first: true,
    };
    let mut warnings = table.assign_roles(any_turns(world))?;
    table.read_units(table.dialect.header.start)?;
    let lines = source.text[body..]
        .lines()
        .filter(|line| !line.is_empty())
        .count();
    check_room(world, lines as f64, 0.0)
        .map_err(|cause| error(cause.kind(), format!("{}: {cause}", source.name)))?;

    let mut from = body;
    let mut rows = reader(&source.text[from..], delimiter);
    let mut record = csv::StringRecord::new();
    let before = world.ball_count();
    let unreadable = |cause: csv::Error| {
        error(
            ErrorKind::Invalid,
            format!("cannot read {}: {cause}", source.name),
        )
    };
    while rows.read_record(&mut record).map_err(unreadable)? {
        let start = from
            + record
                .position()
                .map_or(0, |position| position.byte() as usize);
        if !table.is_comment(&record) {
            table.add_row(&record, start, template, world)?;
        } else if record.as_slice().contains('\n') {
            // A quote in a comment opens nothing.
            let rest = source.text[start..].trim_start_matches('\n');
            from = source.text.len() - rest.split_once('\n').map_or(0, |(_, after)| after.len());
            rows = reader(&source.text[from..], delimiter);
        }
    }
    if let Some((start, cell)) = table
        .doubtful
        .as_ref()
        .filter(|_| !table.numbers.certain_comma)
    {
        let message = format!(
            "{cell:?} could have a decimal comma or a thousands separator; save it with a decimal point"
        );
        return Err(table.fault(*start, cell, &message));
    }
    if world.ball_count() == before {
        warnings.push(format!("{} has a header but no balls", source.name));
    }
    Ok(warnings)
}

/// A spreadsheet's `#N/A` or `####` before a number is a row with a fault, and must not vanish as a comment.
fn is_comment(first: &str, second: Option<&str>) -> bool {
    let is_error =
        |rest: &str| rest.starts_with(|letter: char| letter.is_uppercase() || letter == '#');
    let is_number =
        |cell: &str| cell.starts_with('#') || Numbers::default().parse(cell.trim()).is_ok();
    first
        .strip_prefix('#')
        .is_some_and(|rest| !(is_error(rest) && second.is_some_and(is_number)))
}

impl Table<'_> {
    fn assign_roles(&mut self, any_turns: bool) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        // Beside `g` and `b` it is red.
        let r_is_radius = !self
            .dialect
            .columns
            .iter()
            .any(|name| ["radius", "g", "b"].contains(&name.as_str()));
        for name in &self.dialect.columns {
            if !any_turns && TURNING.contains(&name.as_str()) {
                let remedy = "set `spins = true` in [world] to use it";
                warnings.push(format!(
                    "{}: the column {name:?} is ignored; {remedy}",
                    self.source.name
                ));
                self.roles.push(None);
                continue;
            }
            let role = COLUMNS
                .iter()
                .position(|known| known == name)
                .or((name == "colour").then_some(COLOR))
                .or((name == "r" && r_is_radius).then_some(RADIUS));
            if role.is_some() && self.roles.contains(&role) {
                return Err(self.fault(
                    self.dialect.header.start,
                    "",
                    &format!("two columns are named `{name}`; keep one"),
                ));
            }
            // pandas writes its index under no name, and reads that back as "Unnamed: 0".
            if role.is_none()
                && !matches!(name.as_str(), "id" | "")
                && !name.starts_with("unnamed: ")
            {
                let hint = suggestion(name, COLUMNS)
                    .unwrap_or_else(|| format!("the known ones are {}", COLUMNS.join(", ")));
                warnings.push(format!(
                    "{}: the column {name:?} is ignored; {hint}",
                    self.source.name
                ));
            }
            self.roles.push(role);
        }
        Ok(warnings)
    }

    fn read_units(&mut self, start: usize) -> Result<()> {
        let stated = self.roles.iter().zip(&self.dialect.units);
        let stated = stated.filter_map(|(role, unit)| Some(((*role)?, unit.as_str())));
        let named = stated.clone().map(|(role, unit)| (COLUMNS[role], unit));
        if let Some(message) = units::disagreement(named) {
            return Err(self.fault(start, "", &message));
        }
        for (role, unit) in stated.filter(|&(role, _)| TURNING.contains(&COLUMNS[role])) {
            self.scales[role] = units::in_radians(unit).ok_or_else(|| {
                let what = format!(
                    "the column `{}` is in {unit:?}, which is unknown",
                    COLUMNS[role]
                );
                self.fault(
                    start,
                    unit,
                    &format!("{what}; save it in rad, deg, rev or rpm"),
                )
            })?;
        }
        self.scales[RADIUS] = if self.dialect.has_diameters { 0.5 } else { 1.0 };
        Ok(())
    }

    fn is_comment(&self, record: &csv::StringRecord) -> bool {
        let first = cells(record, self.dialect.delimiter).next();
        first.is_some_and(|first| is_comment(first, record.get(1)))
            && !self.roles.starts_with(&[Some(COLOR)])
    }

    /// A note may go on over several lines, but one that holds what looks like a row has an open quote.
    fn has_swallowed_rows(&self, record: &csv::StringRecord) -> bool {
        let is_row = |line: &str| {
            let cells = line.split(char::from(self.dialect.delimiter));
            cells
                .filter(|cell| {
                    Numbers::default()
                        .parse(cell.trim_matches([' ', '"']))
                        .is_ok()
                })
                .count()
                >= 2
        };
        record.as_slice().contains('\n')
            && record.iter().any(|cell| cell.lines().skip(1).any(is_row))
    }

    fn add_row(
        &mut self,
        record: &csv::StringRecord,
        start: usize,
        template: BallDef,
        world: &mut World,
    ) -> Result<()> {
        let mut row = [""; COLUMNS.len()];
        let mut count = 0;
        let mut filled = 0;
        for (index, cell) in cells(record, self.dialect.delimiter).enumerate() {
            if let Some(&Some(role)) = self.roles.get(index) {
                row[role] = cell;
            }
            count = index + 1;
            filled = if cell.is_empty() { filled } else { index + 1 };
        }
        let named = self
            .dialect
            .columns
            .iter()
            .rposition(|name| !name.is_empty())
            .map_or(0, |last| last + 1);
        if filled == 0 {
            return Ok(());
        }
        if self.dialect.delimiter == b' ' && record.get(0) == Some(DUMP_ITEM) {
            let message = "a second frame starts here; keep only the one to start from";
            return Err(self.fault(start, "", message));
        }
        if std::mem::take(&mut self.is_first) && row[..2].iter().all(|cell| units::is_length(cell))
        {
            self.dialect.units = cells(record, self.dialect.delimiter)
                .map(units::bare)
                .collect();
            return self.read_units(start);
        }
        if self.has_swallowed_rows(record)
            || (record.as_slice().contains('\n') && row.iter().any(|cell| cell.contains('\n')))
        {
            return Err(self.fault(
                start,
                "\"",
                "a quote is not closed on its line; close or remove it",
            ));
        } else if count < named || filled > named {
            let remedy = if count < named {
                "complete or remove it"
            } else {
                "with decimal commas, part the cells with semicolons"
            };
            return Err(self.fault(
                start,
                "",
                &format!("this row has {count} cells and the header has {named}; {remedy}"),
            ));
        }

        let mut values = [None; COLOR];
        for (role, cell) in row[..COLOR]
            .iter()
            .enumerate()
            .filter(|&(role, cell)| role < 2 || !cell.is_empty())
        {
            let parsed = self.numbers.parse(cell);
            let complain = |complaint| {
                self.fault(
                    start,
                    cell,
                    &format!("{cell:?} in the column `{}` {complaint}", COLUMNS[role]),
                )
            };
            let value = f64::from(parsed.map_err(complain)?);
            values[role] = Some((value * self.scales[role]) as f32);
            if self.doubtful.is_none() && self.dialect.delimiter != b';' && could_be_thousands(cell)
            {
                self.doubtful = Some((start, cell.to_string()));
            }
        }
        let [x, y, vx, vy, _, _, angle, spin] = values.map(Option::unwrap_or_default);
        let mut ball = template
            .with_position([x, y])
            .with_velocity([vx, vy])
            .with_angle(angle)
            .with_spin(spin);
        ball = values[RADIUS].map_or(ball, |radius| ball.with_radius(radius));
        ball = values[5].map_or(ball, |mass| ball.with_mass(mass));
        if let color @ [_, ..] = row[COLOR].as_bytes() {
            let message = || {
                format!(
                    "\"{}\" is not a colour; write it like #ff8800",
                    color.escape_ascii()
                )
            };
            ball = ball.with_color(
                parse_color(row[COLOR]).ok_or_else(|| self.fault(start, row[COLOR], &message()))?,
            );
        }
        world.add_ball(ball).map(drop).map_err(|cause| {
            let culprit = COLUMNS
                .iter()
                .position(|&name| Some(name) == cause.key())
                .map_or("", |role| row[role]);
            self.fault(start, culprit, &cause.to_string())
        })
    }

    /// Underlines a cell of the row at `start`, or all of the row.
    fn fault(&self, start: usize, cell: &str, message: &str) -> Error {
        // The reader counts the empty lines before a row as its start.
        let rest = self.source.text[start..].trim_start_matches('\n');
        let start = self.source.text.len() - rest.len();
        let line = rest.lines().next().unwrap_or("");
        let span = line
            .find(cell)
            .filter(|_| !cell.is_empty())
            .map_or(0..line.len(), |at| at..at + cell.len());
        error(
            ErrorKind::Invalid,
            self.source
                .underline(start + span.start..start + span.end, message),
        )
    }
}
