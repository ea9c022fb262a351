//! The bars above and below the picture.

use egui::{Button, ComboBox, Frame, Label, Margin, Panel, Rect, RichText, Ui, vec2};
use jostle_player::{ACTIONS, Command, Slider, Status, TOOLS, VIEWS};

use crate::buttons::{self, Shape};
use crate::theme::{BAR, FAINT};

/// From these widths on, the views and the actions have room for their labels.
const LABELLED_VIEWS: f32 = 1270.0;
const LABELLED_ACTIONS: f32 = 1020.0;
const SLIDERS: usize = 5;
const SLIDER_HEIGHT: f32 = 20.0;
const MENU_ROWS: usize = 10;
const NARROWEST_TILE: f32 = 42.0;
const NARROWEST_SLIDER: f32 = 150.0;

/// Returns the room that is left for the picture.
pub(crate) fn show(
    ui: &mut Ui,
    status: &Status,
    scenes: &[String],
    commands: &mut Vec<Command>,
) -> Rect {
    let frame = Frame::NONE.fill(BAR).inner_margin(Margin::symmetric(6, 4));
    let width = ui.available_width();
    Panel::top("actions").frame(frame).show_inside(ui, |ui| {
        ui.spacing_mut().interact_size.y = 28.0;
        ui.horizontal_wrapped(|ui| {
            menu(ui, status, scenes, commands);
            ui.spacing_mut().item_spacing.x = 0.0;
            for (controls, labelled) in [(ACTIONS, LABELLED_ACTIONS), (VIEWS, LABELLED_VIEWS)] {
                let shape = if width >= labelled {
                    Shape::Wide
                } else {
                    Shape::Narrow
                };
                ui.add_space(8.0);
                for control in controls {
                    buttons::show(ui, control, shape, status, commands);
                }
            }
        });
    });
    Panel::bottom("tools").frame(frame).show_inside(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(0.0, 2.0);
        in_rows(ui, TOOLS, NARROWEST_TILE, |ui, family, width| {
            buttons::show(ui, &family[0], Shape::Tile(width), status, commands);
        });
        // A selection may have fewer, and the picture must not change its size for that.
        let places: [_; SLIDERS] = std::array::from_fn(|place| status.sliders.get(place));
        in_rows(ui, &places, NARROWEST_SLIDER, |ui, one, width| match one {
            Some(one) => slider(ui, one, width, commands),
            None => drop(ui.allocate_space(vec2(width, SLIDER_HEIGHT))),
        });
    });
    ui.available_rect_before_wrap()
}

/// Shares the width out evenly, in as few rows as leave each item `narrowest`.
fn in_rows<T>(ui: &mut Ui, items: &[T], narrowest: f32, mut show: impl FnMut(&mut Ui, &T, f32)) {
    let room = ui.available_width();
    let rows = items.len().div_ceil(((room / narrowest) as usize).max(1));
    let columns = items.len().div_ceil(rows);
    for row in items.chunks(columns) {
        ui.horizontal(|ui| {
            for item in row {
                show(ui, item, (room / columns as f32).floor());
            }
        });
    }
}

fn menu(ui: &mut Ui, status: &Status, scenes: &[String], commands: &mut Vec<Command>) {
    let size = vec2(120.0, 28.0);
    let height = ui.ctx().content_rect().height() - 60.0;
    let menu = ComboBox::from_id_salt("scenes").selected_text(&status.scene);
    ui.allocate_ui(size, |ui| {
        ui.set_max_width(size.x);
        menu.width(size.x)
            .height(height)
            .truncate()
            .show_ui(ui, |ui| {
                ui.horizontal_top(|ui| {
                    let numbered: Vec<(usize, &String)> = scenes.iter().enumerate().collect();
                    for column in numbered.chunks(MENU_ROWS) {
                        ui.vertical(|ui| menu_column(ui, column, &status.scene, commands));
                    }
                });
            });
    });
}

fn menu_column(
    ui: &mut Ui,
    scenes: &[(usize, &String)],
    current: &str,
    commands: &mut Vec<Command>,
) {
    for &(place, name) in scenes {
        let button = Button::selectable(name == current, name).truncate();
        if ui.add_sized([110.0, 24.0], button).clicked() {
            commands.push(Command::Scene(place));
        }
    }
}

fn slider(ui: &mut Ui, slider: &Slider, width: f32, commands: &mut Vec<Command>) {
    const LABEL: f32 = 54.0;
    const VALUE: f32 = 54.0;
    let [label, hint] = slider.setting.label_and_hint();
    let label = RichText::new(label).color(FAINT);
    ui.add_sized([LABEL, SLIDER_HEIGHT], Label::new(label))
        .on_hover_text(hint);
    ui.spacing_mut().slider_width = width - LABEL - VALUE;
    let mut position = slider.position;
    let widget = egui::Slider::new(&mut position, 0.0..=1.0)
        .show_value(false)
        .smart_aim(false);
    let response = ui.add(widget);
    if response.changed() {
        commands.push(Command::Slide(slider.setting, position));
    }
    if response.drag_stopped() || response.clicked() {
        commands.push(Command::LetGo);
    }
    ui.add_sized([VALUE, SLIDER_HEIGHT], Label::new(&slider.text).truncate());
}
