//! Joints, drawn so that one can see what holds what: a thin arm from the centre of each end, and a sign for the kind.

use glam::DVec2;
use jostle_core::JointKind;
use jostle_core::internal::{JointView, joint_views};

use crate::canvas::{Canvas, Color, contrast};
use crate::picture::Picture;

const MOTOR: Color = [0xff, 0x9f, 0x1c];
/// The radius of a sign, as a share of the thinner end's thickness, and its least and greatest in pixels.
const SIGN: f64 = 0.4;
const SIGN_PIXELS: [f64; 2] = [1.5, 6.0];

/// In pixels.
struct Sign {
    kind: JointKind,
    points: [DVec2; 2],
    centers: [Option<DVec2>; 2],
    radius: f64,
    color: Color,
}

pub(crate) struct Joints {
    signs: Vec<Sign>,
    background: Color,
}

impl Joints {
    pub fn new(
        &Picture {
            world,
            camera,
            look,
            ..
        }: &Picture<'_>,
    ) -> Self {
        let sign = |view: JointView| Sign {
            kind: view.joint.kind,
            points: view.joint.points.map(|point| camera.to_pixel(point)),
            centers: view.centers.map(|center| Some(camera.to_pixel(center?))),
            radius: (SIGN * f64::from(view.thickness) * camera.scale())
                .clamp(SIGN_PIXELS[0], SIGN_PIXELS[1]),
            color: if view.is_driven {
                MOTOR
            } else {
                contrast(look.background)
            },
        };
        Self {
            signs: joint_views(world).map(sign).collect(),
            background: look.background,
        }
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        for &Sign {
            kind,
            points,
            centers,
            radius,
            color,
        } in &self.signs
        {
            for (point, center) in points.into_iter().zip(centers) {
                match center {
                    Some(center) => canvas.line([center, point], 0.5, color, 0.45),
                    // The world's end stands on a trestle.
                    None => {
                        let feet = [-1.5, 1.5].map(|side| point + DVec2::new(side, 2.5) * radius);
                        for line in [[point, feet[0]], feet, [feet[1], point]] {
                            canvas.line(line, 0.5, color, 0.8);
                        }
                    }
                }
            }
            if matches!(kind, JointKind::Slider | JointKind::Wheel) {
                canvas.line(points, 0.4 * radius, color, 0.9);
            }
            if matches!(kind, JointKind::Hinge | JointKind::Wheel) {
                canvas.ring(points[0], [-1.0, radius], color, 1.0);
                canvas.ring(points[0], [-1.0, 0.45 * radius], self.background, 1.0);
            } else {
                canvas.rectangle(
                    points[0] - 0.8 * radius,
                    points[0] + 0.8 * radius,
                    color,
                    1.0,
                );
            }
        }
    }
}
