//! What lies over the picture: figures, findings, messages and the help.

use egui::{
    Align, Align2, Area, Context, Frame, Grid, Layout, Margin, Order, Rect, RichText, ScrollArea,
    TextWrapMode, Ui,
};
use jostle_player::{ACTIONS, Command, MORE_KEYS, Status, TOOLS, VIEWS};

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

pub(crate) fn show(context: &Context, picture: Rect, status: &Status, commands: &mut Vec<Command>) {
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
        corner(context, picture, Align2::LEFT_BOTTOM, |ui| {
            for message in messages {
                card(ui, message);
            }
        });
    }
    if status.on.contains(&Command::Help) {
        help(context, picture, commands);
    }
}

fn help(context: &Context, picture: Rect, commands: &mut Vec<Command>) {
    const GAPS: [f32; 2] = [14.0, 3.0];
    const SIDE_BY_SIDE: f32 = 940.0;
    let row = |ui: &mut Ui, key: &str, meaning: &str| {
        ui.colored_label(ACCENT, key);
        ui.label(meaning);
        ui.end_row();
    };
    let tools = |ui: &mut Ui| {
        for tool in TOOLS {
            row(ui, &format!("{}  {}", tool.key, tool.label), tool.hint);
        }
    };
    let others = |ui: &mut Ui| {
        for control in ACTIONS.iter().chain(VIEWS) {
            row(ui, &control.key_name(), control.hint);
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
        ui.vertical(|ui| {
            Grid::new("tools").spacing(GAPS).show(ui, tools);
            ui.add_space(12.0);
            if ui.button("Close").clicked() {
                commands.push(Command::Help);
            }
        });
        ui.add_space(16.0);
        ui.vertical(|ui| Grid::new("others").spacing(GAPS).show(ui, others));
    };
    let scrolled = |ui: &mut Ui| ScrollArea::both().show(ui, |ui| ui.with_layout(layout, columns));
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
