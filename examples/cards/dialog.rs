//! Dialogs: one that types its text out, and the frame that it shares with the deck.

use multiplane::*;

use super::{GOLD, WOOD, board, options};

/// Adds a dialog that pops up in the middle of the screen. Escape or a tap outside it calls `dismiss`.
pub fn open(cx: &mut Context, dismiss: impl Fn(&mut Context, NodeId) + 'static) -> NodeId {
    let listener = Interactive::new(move |cx, dialog, gesture| {
        if gesture == Gesture::Dismiss {
            dismiss(cx, dialog);
        }
    });
    let frame = Flex::column().width(300.0).padding(16.0).gap(12.0).with(board(WOOD).stroke(2.0, GOLD));
    let pop_up = ScaleTo::new(0.15, 1.0).ease(Curve::BackOut);
    let dialog = frame.with(Modal::new()).with(listener).with(Pinned::new((0.5, 0.5), 0.0));
    cx.scene.add_child(cx.scene.hud(), dialog.scale(0.8).running(pop_up))
}

/// The first press shows the rest of the text, and the next closes the dialog.
pub fn say(cx: &mut Context, line: Markup, then: fn(&mut Context)) {
    let go_on = move |cx: &mut Context, dialog: NodeId| {
        let speech = cx.scene.find_in(dialog, "speech").and_then(|speech| cx.scene.part_mut::<Label>(speech));
        if let Some(speech) = speech.filter(|speech| speech.is_typing()) {
            return speech.finish_typing();
        }
        cx.scene.remove(dialog);
        then(cx);
    };
    let dialog = open(cx, go_on);
    let links = Interactive::new(move |cx, _, gesture| {
        if let Gesture::Tap(at) = gesture
            && cx.scene.link_at(at).as_deref() == Some("rules")
            && let Ok(rules) = Markup::new("A card does its rank in damage. An ace does [shake]one[/shake].", &[])
        {
            say(cx, rules, |_| ());
        }
    });
    let speech = Label::rich(line).font_size(18.0).typewriter(options::text_speed(cx));
    cx.scene.add_child(dialog, speech.with(links).name("speech"));
    cx.scene.add_child(dialog, Widget::button("Go on", move |cx, _| go_on(cx, dialog)).name("go on"));
}
