//! Bullets that cross the whole room in one step, and still hit the first thing in their way.

use jostle::{Body, Collider, Contact, Dim2, Event, Phase, Result, Shape, World2};

const DT: f32 = 1.0 / 60.0;

const WALLS: u32 = 1;
const TARGETS: u32 = 2;
const BULLETS: u32 = 4;

/// Fires one bullet along each of three lanes, and returns the lanes whose target was hit.
fn play() -> Result<Vec<u64>> {
    let mut world = World2::default();
    // Thin cover in front of lane 1.
    world.insert(Body::fixed().at([30.0, 10.0]).with(Collider::solid(Shape::rect(0.1, 4.0)).layer(WALLS)))?;
    for lane in 0..3 {
        let y = lane as f32 * 10.0;
        let target = Collider::solid(Shape::ball(0.5)).layer(TARGETS);
        world.insert(Body::dynamic().at([50.0, y]).user_data(lane).with(target))?;
        // A trigger pushes nothing, `swept` tests its whole path, and its mask leaves other bullets out.
        let bullet = Collider::trigger(Shape::ball(0.05)).swept().layer(BULLETS).mask(WALLS | TARGETS);
        world.insert(Body::fixed().at([0.0, y]).velocity([6000.0, 0.0]).with(bullet))?;
    }
    world.step(DT)?;

    // Events come in a fixed order that is not the order in time, so sort them by the fraction of the step.
    let mut hits: Vec<Contact<Dim2>> = Vec::new();
    while let Some(event) = world.next_event_in(Phase::Enter) {
        if let Event::Collider(contact) = event
            && world.collider(contact.this.collider)?.layer == BULLETS
        {
            hits.push(contact);
        }
    }
    hits.sort_by(|a, b| a.fraction.unwrap_or(1.0).total_cmp(&b.fraction.unwrap_or(1.0)));

    let mut lanes = Vec::new();
    for hit in hits {
        let (bullet, victim) = (hit.this.body, hit.other.body);
        if world.contains(bullet) && world.contains(victim) {
            world.remove(bullet)?;
            if world.collider(hit.other.collider)?.layer == TARGETS {
                world.remove(victim)?;
                lanes.push(hit.other.body_data);
            }
        }
    }
    Ok(lanes)
}

fn main() -> Result<()> {
    println!("targets hit in lanes {:?}", play()?);
    Ok(())
}

#[test]
fn the_target_behind_cover_is_spared() {
    assert_eq!(play().unwrap(), [0, 2]);
    main().unwrap();
}
