//! A button with an icon, a label and its key.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};
use jostle_player::{Command, Control, ICON_SIDE, Mark, Status};

use crate::theme::{ACCENT, BAR, FAINT, INK, LINE, RAISED};

const LABEL: FontId = FontId::proportional(13.0);
const KEY: FontId = FontId::monospace(10.0);

/// How a button is laid out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    /// The label under the icon, at this width.
    Tile(f32),
    /// Side by side.
    Wide,
    /// The same, over the picture, and whether it is on.
    Option(bool),
    /// Without the label.
    Narrow,
}

fn paint_icon(painter: &Painter, marks: &[Mark], center: Pos2, side: f32, color: Color32) {
    let scale = side / ICON_SIDE;
    let place =
        |point: [f32; 2]| center + (Vec2::from(point) - Vec2::splat(0.5 * ICON_SIDE)) * scale;
    for &mark in marks {
        if let Mark::Dot(circle) = mark {
            let [x, y, radius] = circle.map(f32::from);
            painter.circle_filled(place([x, y]), radius * scale, color);
        } else {
            let points = mark.points().into_iter().map(place).collect();
            painter.line(points, Stroke::new(1.7 * scale, color));
        }
    }
}

/// Adds its command to `commands` when it is clicked.
pub(crate) fn show(
    ui: &mut Ui,
    control: &Control,
    shape: Shape,
    status: &Status,
    commands: &mut Vec<Command>,
) {
    let is_on = match shape {
        Shape::Option(is_on) => is_on,
        _ => status.on.contains(&control.command),
    };
    let (label, icon) = control.face(is_on);
    let key = control.key_name();
    let width_of = |text: &str, font| ui.painter().layout_no_wrap(text.into(), font, INK).size().x;
    let size = match shape {
        Shape::Tile(width) => vec2(width, 46.0),
        Shape::Wide | Shape::Option(_) => vec2(
            39.0 + width_of(control.label, LABEL) + width_of(key, KEY),
            28.0,
        ),
        Shape::Narrow => vec2(32.0 + width_of(key, KEY), 28.0),
    };
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    let (fill, ink, faint) = if is_on {
        (ACCENT, BAR, BAR)
    } else if status.idle.contains(&control.command) {
        (BAR, LINE, LINE)
    } else if response.hovered() {
        (RAISED, INK, FAINT)
    } else {
        (BAR, INK, FAINT)
    };
    let painter = ui.painter();
    if fill != BAR {
        painter.rect_filled(rect, 6.0, fill);
    }
    if let Shape::Tile(_) = shape {
        let middle = rect.center_top() + vec2(0.0, 16.0);
        let icon_rect = Rect::from_center_size(middle, Vec2::splat(22.0));
        paint_icon(painter, icon, middle, icon_rect.width(), ink);
        painter.text(
            rect.center_bottom() - vec2(0.0, 2.0),
            Align2::CENTER_BOTTOM,
            label,
            LABEL,
            ink,
        );
        painter.text(
            icon_rect.right_top() + vec2(3.0, -2.0),
            Align2::LEFT_TOP,
            key,
            KEY,
            faint,
        );
    } else {
        paint_icon(
            painter,
            icon,
            rect.left_center() + vec2(14.0, 0.0),
            17.0,
            ink,
        );
        painter.text(
            rect.right_center() - vec2(6.0, 0.0),
            Align2::RIGHT_CENTER,
            key,
            KEY,
            faint,
        );
    }
    if let Shape::Wide | Shape::Option(_) = shape {
        painter.text(
            rect.left_center() + vec2(27.0, 0.0),
            Align2::LEFT_CENTER,
            label,
            LABEL,
            ink,
        );
    }
    if response
        .on_hover_text(format!("{label}: {}", control.hint))
        .clicked()
    {
        commands.push(control.command);
    }
}
