use multiplane::internals::step_actions;
use multiplane::prelude::*;
use peers_common::{Args, DT, Samples, action_scene};

use crate::{ENGINE, checksum, posed};

pub fn run(args: &Args, name: &str) -> GameResult {
    let mut game = App::new(name).headless(|_| Ok(()))?;
    let (scene, mut nodes) = (&mut game.context().scene, Vec::new());
    for a in action_scene(args.n) {
        let node = scene.add(posed(Node::new(), a.start));
        let pass = if name == "actions" {
            let swing = Spawn::new((RotateBy::new(a.d1, -a.angle.to_degrees()), MoveBy::new(a.d1, a.m1)));
            Sequence::new((EaseIn::new(swing, 4.0), MoveBy::new(a.d2, a.m2)))
        } else {
            Sequence::new((MoveBy::new(a.d1, a.m1), Place::new((a.start.x, a.start.y))))
        };
        scene.run(node, RepeatForever::new(pass));
        nodes.push(node);
    }
    let mut samples = Samples::new(args.warmup);
    args.all_frames().for_each(|_| samples.time(|| step_actions(&mut game, DT)));
    samples.report(ENGINE, name, args.n, checksum(&game.context().scene, &nodes), "");
    Ok(())
}
