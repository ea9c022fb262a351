use std::io::{self, Write};

use jostle_core::internal::any_turns;
use jostle_core::{Ball, World};

/// The columns of a state file.
pub fn state_header(world: &World) -> &'static str {
    if any_turns(world) {
        "id,x,y,vx,vy,radius,mass,color,angle,spin"
    } else {
        "id,x,y,vx,vy,radius,mass,color"
    }
}

/// Writes a row for each ball, each after `prefix`, with the fewest digits that read back exactly.
pub fn write_balls(world: &World, prefix: &str, out: &mut impl Write) -> io::Result<()> {
    let any_turns = any_turns(world);
    let mut row = Vec::new();
    let mut digits = zmij::Buffer::new();
    for Ball {
        id,
        position: [x, y],
        velocity: [vx, vy],
        radius,
        mass,
        color,
        angle,
        spin,
        ..
    } in world.balls()
    {
        row.clear();
        write!(row, "{prefix}{}", id.serial())?;
        for number in [x, y, vx, vy, radius, mass] {
            row.push(b',');
            row.extend_from_slice(digits.format(number).as_bytes());
        }
        row.extend_from_slice(b",#");
        row.extend(
            color
                .into_iter()
                .flat_map(|part| [part >> 4, part & 15])
                .map(|digit| b"0123456789abcdef"[usize::from(digit)]),
        );
        for number in [angle, spin].into_iter().filter(|_| any_turns) {
            row.push(b',');
            row.extend_from_slice(digits.format(number).as_bytes());
        }
        row.push(b'\n');
        out.write_all(&row)?;
    }
    Ok(())
}
