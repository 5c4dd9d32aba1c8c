//! Random bodies of the sizes that games use, about the origin.

use jostle::glam::{DQuat, DVec3};

use super::{Body, Collider, Controller, Form, Stage, X, Y, Z, turn, v};

impl Stage {
    pub fn box_form(&mut self, low: f64, high: f64) -> Form {
        Form::Box(DVec3::new(self.length(low, high), self.length(low, high), self.length(low, high)))
    }

    /// Any convex shape, 0.3 to 1.8 across.
    pub fn convex_form(&mut self) -> Form {
        let (radius, height) = (self.length(0.2, 0.5), self.length(1.05, 1.8));
        match self.count(0, 5) {
            0 => Form::Ball(radius),
            1 => Form::Capsule { radius, height },
            2 if self.solid => Form::Cylinder { radius, height },
            3 => {
                let core = self.level_axes().into_iter().chain([Y, -Y]).map(|axis| axis * 0.25);
                Form::Hull(core.chain((0..5).map(|_| self.vector(0.55))).collect())
            }
            _ => self.box_form(0.3, 1.4),
        }
    }

    pub fn level_axes(&self) -> Vec<DVec3> {
        if self.solid { vec![X, -X, Z, -Z] } else { vec![X, -X] }
    }

    pub fn any_rotation(&mut self) -> DQuat {
        let most = self.pick(&[0.01, 3.1, 3.1]);
        let axis = if self.solid { self.vector(1.0).try_normalize().unwrap_or(Z) } else { Z };
        DQuat::from_axis_angle(axis, self.number(-most, most))
    }

    /// A plain dynamic body of one convex collider, turned or not.
    pub fn convex_prop(&mut self) -> Body {
        let rotation = if self.chance(0.5) { DQuat::IDENTITY } else { self.any_rotation() };
        Body { rotation, ..Body::dynamic(self.convex_form()) }
    }

    /// The same, or one of two colliders, or a concave one. It stays within 1.6 of its position.
    pub fn prop(&mut self) -> Body {
        let mut body = self.convex_prop();
        if self.chance(0.2) {
            body.colliders.push(Collider::new(self.convex_form(), self.vector(0.2)));
        } else if !self.solid && self.chance(0.1) {
            let corners = [(-0.5, -0.5), (0.7, -0.5), (0.7, 0.0), (0.0, 0.0), (0.0, 0.7), (-0.5, 0.7)];
            body.colliders[0].form = Form::Polygon(corners.map(|(x, y)| v(x, y)).to_vec());
        }
        body
    }

    /// A character with its position at its feet or in its middle, and its feet at y = 0.
    fn character_of(&mut self, form: Form, controller: Controller) -> Body {
        let mut body = Body::dynamic(form).character(controller);
        let half_height = -body.feet();
        if self.chance(0.5) {
            body.colliders[0].offset = Y * half_height;
        } else {
            body.position = Y * half_height;
        }
        body
    }

    pub fn box_character(&mut self, controller: Controller) -> Body {
        let (width, height) = (self.length(0.5, 0.9), self.length(1.1, 1.9));
        self.character_of(Form::Box(DVec3::new(width, height, width)), controller)
    }

    pub fn capsule_character(&mut self, controller: Controller) -> Body {
        let form = Form::Capsule { radius: self.length(0.25, 0.45), height: self.length(1.1, 1.9) };
        self.character_of(form, controller)
    }

    /// A box, a capsule or a cylinder: 0.5 to 0.9 wide, and 1.1 to 1.9 tall.
    pub fn person(&mut self, controller: Controller) -> Body {
        match self.count(0, 5) {
            0 if self.solid => {
                let form = Form::Cylinder { radius: self.length(0.25, 0.45), height: self.length(1.1, 1.9) };
                self.character_of(form, controller)
            }
            1 if self.solid => {
                Body { rotation: DQuat::from_rotation_y(self.number(-3.0, 3.0)), ..self.box_character(controller) }
            }
            0..=3 => self.capsule_character(controller),
            _ => self.box_character(controller),
        }
    }

    /// A person, a ball, or a diamond that stands on its point and has sides too steep to touch walkable ground.
    pub fn character(&mut self, controller: Controller) -> Body {
        let radius = self.length(0.25, 0.35);
        let waist = self.level_axes().into_iter().map(|axis| axis * radius);
        match self.count(0, 6) {
            0 => self.character_of(Form::Ball(radius), controller),
            1 => self.character_of(Form::Hull(waist.chain([Y * 0.75, Y * -0.75]).collect()), controller),
            _ => self.person(controller),
        }
    }

    pub fn any_controller(&mut self) -> Controller {
        Controller::new(self.maybe(0.1, 0.5), self.maybe(0.1, 0.4))
    }

    /// A prop or a character, with its middle near the origin.
    pub fn any_body(&mut self) -> Body {
        if self.chance(0.5) {
            return self.prop();
        }
        let controller = self.any_controller();
        let body = self.character(controller);
        let middle = body.colliders[0].offset;
        body.at(-middle)
    }

    /// A turn that takes the xy-plane to itself or, in half of the 3D scenes, lays it flat.
    pub fn any_plane(&mut self) -> DQuat {
        if self.solid && self.chance(0.5) { DQuat::from_rotation_arc(Y, Z) } else { DQuat::IDENTITY }
    }

    /// A turn in the xy-plane of up to so many degrees, either way, or as often none.
    pub fn maybe_tilt(&mut self, degrees: f64) -> DQuat {
        turn(self.maybe(-degrees, degrees).to_radians())
    }
}

impl Body {
    pub(super) fn summary(&self) -> String {
        let forms: Vec<_> = self.colliders.iter().map(|collider| collider.form.name()).collect();
        let mut words = format!("{} {:.2} x {:.2}", forms.join("+"), self.extent(X), self.extent(Y));
        if self.rotation != DQuat::IDENTITY {
            words += " turned";
        }
        if self.colliders[0].swept {
            words += " swept";
        }
        if let Some(mass) = self.mass.filter(|&mass| mass != 1.0) {
            words += &format!(" mass {mass:.1}");
        }
        if let Some(Controller { step_height, snap, max_slope, .. }) = self.character {
            words += &format!(" character (step {step_height:.3}, snap {snap:.2}, slope {max_slope:.0})");
        }
        words
    }
}
