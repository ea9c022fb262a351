//! Rays that pass through what a program lists.

use jostle_core::internal::body_of_target;
use jostle_core::{GroupId, RayHit, Result, Target, World};
use serde_json::Value;

use crate::arguments::{Argument, Passed, Point};
use crate::records::target_parts;

const KINDS: [&str; 5] = ["ball", "body", "obstacle", "link", "container"];

/// A kind of target, and an id unless it stands for all of that kind.
#[derive(PartialEq)]
pub(crate) struct Ignored<'a>(&'a str, Option<u64>);

impl<'a> Argument<'a> for Ignored<'a> {
    fn read(passed: Passed<'a, '_>) -> Result<Self> {
        // It is a tuple in Python, and an object in JavaScript.
        let [kind, id] = match passed.value {
            tuple @ Value::Array(_) => [&tuple[0], &tuple[1]],
            object => [&object["kind"], &object["id"]],
        };
        match kind.as_str().filter(|kind| KINDS.contains(kind)) {
            Some(kind) if id.is_null() || id.is_u64() => Ok(Self(kind, id.as_u64())),
            _ => Err(passed.refusal(&format!(
                "a list of targets, each with its kind ({}) and its id",
                KINDS.join(", ")
            ))),
        }
    }
}

pub(crate) fn cast_ray(
    world: &World,
    [start, end]: [Point; 2],
    ignored: &[Ignored<'_>],
    groups: &[GroupId],
) -> Result<Option<RayHit>> {
    let is_ignored = |kind, id| {
        [id, None]
            .iter()
            .any(|&id| ignored.contains(&Ignored(kind, id)))
    };
    world.cast_ray_where(start, end, |target| {
        let (kind, id) = target_parts(target);
        let body = body_of_target(world, target).and_then(|body| world.body(body).ok());
        let group = match target {
            Target::Ball(ball) => world.ball(ball).ok().map(|ball| ball.group),
            _ => body.map(|body| body.group),
        };
        !(group.is_some_and(|group| groups.contains(&group))
            || is_ignored(kind, id)
            || body.is_some_and(|body| is_ignored("body", Some(body.id.serial()))))
    })
}
