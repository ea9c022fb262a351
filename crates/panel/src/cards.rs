//! What lies over the picture: figures, findings, messages and the help.

use egui::{
    Align, Align2, Area, Context, Frame, Grid, Layout, Margin, Order, Rect, RichText, ScrollArea,
    TextWrapMode, Ui,
};
use jostle_player::{ACTIONS, Command, MORE_KEYS, SELECTION, Status, TOOLS, VIEWS};

use crate::buttons::{self, Shape};
use crate::theme::{ACCENT, BAR, FAINT, FAULT};

fn card(ui: &mut Ui, text: RichText) {
    let frame = Frame::NONE.fill(BAR.gamma_multiply(0.9)).corner_radius(6);
    frame
        .inner_margin(Margin::symmetric(8, 4))
        .show(ui, |ui| ui.label(text));
}

/// Cards in a corner of the picture. The pointer passes through them.
fn corner(context: &Context, picture: Rect, align: Align2, cards: impl FnOnce(&mut Ui)) {
    let place = align.pos_in_rect(&picture.shrink(6.0));
    let area = Area::new(egui::Id::new(align))
        .pivot(align)
        .fixed_pos(place);
    area.interactable(false).show(context, |ui| {
        ui.set_max_width(picture.width() - 12.0);
        cards(ui);
    });
}

/// The buttons that go with the tool or the selection. Returns the room above them.
fn options(context: &Context, picture: Rect, status: &Status, commands: &mut Vec<Command>) -> Rect {
    if status.options.is_empty() {
        return picture;
    }
    let place = picture.center_bottom() - egui::vec2(0.0, 6.0);
    let area = Area::new("options".into())
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(place);
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (control, is_on) in &status.options {
            buttons::show(ui, control, Shape::Option(*is_on), status, commands);
        }
    };
    let frame = Frame::popup(&context.global_style()).inner_margin(3);
    let shown = area.show(context, |ui| frame.show(ui, |ui| ui.horizontal(row)));
    picture.with_max_y(shown.response.rect.top())
}

pub(crate) fn show(context: &Context, picture: Rect, status: &Status, commands: &mut Vec<Command>) {
    let above_options = options(context, picture, status, commands);
    corner(context, picture, Align2::LEFT_TOP, |ui| {
        card(ui, RichText::new(&status.figures).color(FAINT).size(12.0));
        if let Some(pace) = &status.pace {
            card(ui, RichText::new(pace).color(ACCENT));
        }
        if !status.finding.is_empty() {
            card(ui, status.finding.join("\n").into());
        }
    });
    let fault = status
        .fault
        .iter()
        .map(|fault| RichText::new(fault).color(FAULT).monospace());
    let notice = status
        .notice
        .iter()
        .map(|notice| RichText::new(notice).color(ACCENT));
    let messages: Vec<RichText> = fault.chain(notice).collect();
    if !messages.is_empty() {
        corner(context, above_options, Align2::LEFT_BOTTOM, |ui| {
            for message in messages {
                card(ui, message);
            }
        });
    }
    if status.on.contains(&Command::Help) {
        help(context, picture);
    }
}

fn help(context: &Context, picture: Rect) {
    const GAPS: [f32; 2] = [14.0, 3.0];
    const SIDE_BY_SIDE: f32 = 940.0;
    let row = |ui: &mut Ui, key: &str, meaning: &str| {
        ui.colored_label(ACCENT, key);
        ui.label(meaning);
        ui.end_row();
    };
    let tools = |ui: &mut Ui| {
        for tool in TOOLS.iter().copied().flatten() {
            row(ui, &format!("{}  {}", tool.label, tool.key), tool.hint);
        }
    };
    let others = |ui: &mut Ui| {
        for control in ACTIONS.iter().chain(VIEWS).chain(SELECTION) {
            row(ui, control.key_name(), control.hint);
        }
        for [key, meaning] in MORE_KEYS.iter().chain([&["Escape, Q", "Quit"]]) {
            row(ui, key, meaning);
        }
    };
    let layout = if picture.width() >= SIDE_BY_SIDE {
        Layout::left_to_right(Align::TOP)
    } else {
        Layout::top_down(Align::LEFT)
    };
    let columns = |ui: &mut Ui| {
        ui.vertical(|ui| Grid::new("tools").spacing(GAPS).show(ui, tools));
        ui.add_space(16.0);
        ui.vertical(|ui| Grid::new("others").spacing(GAPS).show(ui, others));
    };
    let scrolled = |ui: &mut Ui| {
        ui.colored_label(FAINT, "Click anywhere, or press Escape, to close this");
        ui.add_space(6.0);
        ScrollArea::both().show(ui, |ui| ui.with_layout(layout, columns))
    };
    let area = Area::new("help".into())
        .order(Order::Foreground)
        .pivot(Align2::CENTER_CENTER);
    let area = area
        .fixed_pos(picture.center())
        .default_size(picture.size());
    area.show(context, |ui| {
        ui.set_max_size(picture.shrink(12.0).size());
        ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
        Frame::popup(ui.style()).inner_margin(14).show(ui, scrolled);
    });
}
