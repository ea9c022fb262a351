//! The `BALL` and `LINK` sections.

use jostle_core::internal::{LinkSpec, LinkState, Serial};
use jostle_core::{Ball, BallDef, GroupId, LinkKind, Result};

use crate::snapshot::sections::damaged;

type BallRecord = [u32; 10];
type LinkRecord = [u32; 13];

const KINDS: [LinkKind; 3] = [LinkKind::String, LinkKind::Rod, LinkKind::Spring];

fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

fn whole(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

pub(crate) fn pack_ball(ball: Ball) -> BallRecord {
    let [low, high] = halves(ball.id.serial());
    let [red, green, blue] = ball.color;
    let [x, y] = ball.position.map(f32::to_bits);
    let [vx, vy] = ball.velocity.map(f32::to_bits);
    let look = u32::from_le_bytes([red, green, blue, ball.group.serial() as u8]);
    let flags = u32::from(ball.pinned) | u32::from(ball.collides) << 1;
    [
        low,
        high,
        x,
        y,
        vx,
        vy,
        ball.radius.to_bits(),
        ball.mass.to_bits(),
        look,
        flags,
    ]
}

pub(crate) fn unpack_ball([low, high, numbers @ .., look, flags]: BallRecord) -> (u64, BallDef) {
    let [x, y, vx, vy, radius, mass] = numbers.map(f32::from_bits);
    let [red, green, blue, group] = look.to_le_bytes();
    let ball = BallDef::new([x, y])
        .with_velocity([vx, vy])
        .with_radius(radius)
        .with_mass(mass);
    let ball = ball
        .with_color([red, green, blue])
        .with_group(GroupId::from_serial(group.into()));
    (
        whole(low, high),
        ball.with_pinned(flags & 1 != 0)
            .with_collides(flags & 2 != 0),
    )
}

pub(crate) fn pack_link(
    LinkState {
        id,
        ends,
        spec,
        tension,
    }: LinkState,
) -> LinkRecord {
    let mut record = LinkRecord::default();
    let [length, tear_strain, tear_force] =
        [spec.length, spec.tear_strain, spec.tear_force].map(Option::unwrap_or_default);
    record[..6].copy_from_slice([id, ends[0], ends[1]].map(halves).as_flattened());
    record[6..12].copy_from_slice(
        &[
            length,
            spec.stiffness,
            spec.damping,
            tear_strain,
            tear_force,
            tension,
        ]
        .map(f32::to_bits),
    );
    record[12] = KINDS
        .iter()
        .position(|&kind| kind == spec.kind)
        .unwrap_or(KINDS.len()) as u32
        | u32::from(spec.solid) << 8;
    record
}

pub(crate) fn unpack_link(
    [
        id_low,
        id_high,
        a_low,
        a_high,
        b_low,
        b_high,
        numbers @ ..,
        flags,
    ]: LinkRecord,
) -> Result<LinkState> {
    let [length, stiffness, damping, tear_strain, tear_force, tension] =
        numbers.map(f32::from_bits);
    let kind = *KINDS
        .get(flags as usize & 0xff)
        .ok_or_else(|| damaged("a link is of no known kind"))?;
    let [tear_strain, tear_force] =
        [tear_strain, tear_force].map(|limit| (limit != 0.0).then_some(limit));
    let spec = LinkSpec {
        kind,
        length: Some(length),
        stiffness,
        damping,
        tear_strain,
        tear_force,
        solid: flags >> 8 & 1 != 0,
    };
    Ok(LinkState {
        id: whole(id_low, id_high),
        ends: [whole(a_low, a_high), whole(b_low, b_high)],
        spec,
        tension,
    })
}
