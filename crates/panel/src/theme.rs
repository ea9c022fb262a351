//! Colours and type. The page's style sheet has the same ones.

use egui::{Color32, Context, FontId, Shadow, Stroke, TextStyle, Theme, vec2};

pub(crate) const BAR: Color32 = Color32::from_rgb(0x1b, 0x20, 0x2b);
pub(crate) const RAISED: Color32 = Color32::from_rgb(0x2a, 0x31, 0x41);
pub(crate) const LINE: Color32 = Color32::from_rgb(0x39, 0x42, 0x56);
pub(crate) const INK: Color32 = Color32::from_rgb(0xe4, 0xe8, 0xf0);
pub(crate) const FAINT: Color32 = Color32::from_rgb(0x9a, 0xa5, 0xba);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(0xff, 0xca, 0x3a);
pub(crate) const FAULT: Color32 = Color32::from_rgb(0xff, 0x8a, 0x8a);

pub(crate) fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 3.0);
        style.spacing.slider_rail_height = 4.0;
        style
            .text_styles
            .insert(TextStyle::Body, FontId::proportional(13.0));
        style
            .text_styles
            .insert(TextStyle::Button, FontId::proportional(14.0));
        let visuals = &mut style.visuals;
        visuals.panel_fill = BAR;
        visuals.window_fill = BAR;
        visuals.window_stroke = Stroke::new(1.0, LINE);
        visuals.popup_shadow = Shadow::NONE;
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke.color = BAR;
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = LINE;
        widgets.noninteractive.fg_stroke.color = INK;
        widgets.inactive.fg_stroke.color = INK;
        widgets.inactive.bg_fill = LINE;
        widgets.inactive.weak_bg_fill = RAISED;
        widgets.hovered.weak_bg_fill = LINE;
        widgets.open.weak_bg_fill = LINE;
    });
}
