//! Bodies kept with serde.

use crate::support::driver::lived_in;
use crate::support::*;

both_dimensions!(
    fn a_body_comes_back_from_text_and_from_bytes_as_it_was<D: Space>() {
        for world in seeds(3).map(lived_in::<D>) {
            for body in world.bodies().map(|id| world.body(id).unwrap()) {
                assert_eq!(serde_json::from_str::<Body<D>>(&serde_json::to_string(&body).unwrap()).unwrap(), body);
                assert_eq!(postcard::from_bytes::<Body<D>>(&postcard::to_allocvec(&body).unwrap()).unwrap(), body);
            }
        }
    }
);

#[test]
fn a_prefab_needs_only_what_differs_from_the_defaults() {
    let text = r#"{"mass": 2, "colliders": [{"shape": {"Ball": {"radius": 0.5}}, "response": "Solid"}]}"#;
    let expected = Body::dynamic().mass(2.0).with(Collider::solid(Shape::ball(0.5)));
    assert_eq!(serde_json::from_str::<Body<Dim2>>(text).unwrap(), expected);
}

#[test]
fn a_mistake_in_a_prefab_is_named() {
    for (text, cause) in [
        (r#"{"mas": 2}"#, "mas"),
        (r#"{"colliders": [{"layer": 2}]}"#, "shape"),
        (r#"{"colliders": [{"shape": {"Cylinder": {"radius": 1, "height": 2}}}]}"#, "2D"),
    ] {
        let error = serde_json::from_str::<Body<Dim2>>(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
