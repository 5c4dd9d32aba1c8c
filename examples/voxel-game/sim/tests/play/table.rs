//! A host and its guests in one process, on lines that take 150 ms each way, give or take 50.

use std::collections::VecDeque;

use voxel_sim::{Client, Command, Game, Input, Options, Outgoing, Parting, Server, What};

use crate::script::options;

/// Messages, each with the step at which it arrives. None overtakes another.
type Line<T> = VecDeque<(u32, T)>;

fn arrival<T>(line: &mut Line<T>, now: u32) -> Option<T> {
    line.front().filter(|(due, _)| *due <= now)?;
    line.pop_front().map(|(_, message)| message)
}

pub struct Seat {
    pub game: Game,
    pub client: Client,
    pub parting: Option<Parting>,
    pub heard: Vec<What>,
    pub bytes: usize,
    /// Changes each message on its way to the host.
    pub tamper: fn(String) -> Vec<String>,
    up: Line<String>,
    down: Line<Vec<u8>>,
}

pub struct Table {
    pub host: Game,
    pub server: Server,
    pub seats: Vec<Seat>,
    rng: fastrand::Rng,
}

impl Table {
    /// With nobody at the host.
    pub fn new(mut host: Game, guests: usize) -> Self {
        let server = Server::new(&mut host).unwrap();
        host.withdraw_player().unwrap();
        let mut table = Self { host, server, seats: Vec::new(), rng: fastrand::Rng::with_seed(5) };
        (0..guests).for_each(|_| table.join());
        table
    }

    pub fn join(&mut self) {
        let (_, welcome) = self.server.admit(&mut self.host, &Client::hello()).unwrap().unwrap();
        let (client, game) = Client::join(&welcome, Options { seed: 99, ..options() }).unwrap();
        let (up, down, heard) = (Line::new(), Line::new(), Vec::new());
        self.seats.push(Seat { game, client, parting: None, heard, bytes: 0, tamper: |text| vec![text], up, down });
    }

    pub fn guest(&mut self, seat: usize) -> &mut Game {
        &mut self.seats[seat].game
    }

    /// `input` gives each seat's.
    pub fn play(&mut self, steps: u32, mut input: impl FnMut(usize, &Game) -> Input) {
        for _ in 0..steps {
            let now = self.host.tally().steps;
            for (index, seat) in self.seats.iter_mut().enumerate().filter(|(_, seat)| seat.parting.is_none()) {
                while let Some(bytes) = arrival(&mut seat.down, now) {
                    seat.client.receive(&bytes).unwrap();
                }
                let input = input(index, &seat.game);
                let sent = seat.client.step(&mut seat.game, &input).unwrap().into_iter().flat_map(seat.tamper);
                seat.up.extend(sent.map(|text| (now + self.rng.u32(6..=12), text)));
                seat.heard.extend(seat.game.happenings().iter().map(|happening| happening.what));
                while let Some(text) = arrival(&mut seat.up, now) {
                    self.server.receive(seat.game.player().id(), &text);
                }
            }
            for outgoing in self.server.step(&mut self.host, &Input::default()).unwrap() {
                match outgoing {
                    Outgoing::Update(id, bytes) => {
                        let seat = &mut self.seats[id as usize - 1];
                        seat.bytes += bytes.len();
                        seat.down.push_back((now + self.rng.u32(6..=12), bytes));
                    }
                    Outgoing::Parting(id, parting) => self.seats[id as usize - 1].parting = Some(parting),
                }
            }
        }
    }

    /// One seat holds an input, and the rest nothing.
    pub fn hold(&mut self, seat: usize, input: &Input, steps: u32) {
        self.play(steps, |index, _| if index == seat { input.clone() } else { Input::default() });
    }

    pub fn tap(&mut self, seat: usize, input: &Input) {
        self.hold(seat, input, 1);
        self.wait(1);
    }

    pub fn press(&mut self, seat: usize, commands: &[Command]) {
        self.hold(seat, &Input { commands: commands.to_vec(), ..Input::default() }, 1);
    }

    pub fn take(&mut self, seat: usize, block: &str) {
        self.press(seat, &[Command::Select(self.host.slot_of(block).unwrap())]);
    }

    pub fn wait(&mut self, steps: u32) {
        self.play(steps, |_, _| Input::default());
    }
}
