//! A host's checks of a guest's edits.

use jostle_voxel::{Edit, Host, Refusal, Reply, Request, Rules, Voxel};

use super::aim::REACH;
use super::middle;
use crate::state::{FreeEdit, Item, News, Picked};
use crate::{Game, Result};

/// How much farther than a player's reach the host looks, for one whom it has somewhere slightly different.
const SLACK: f32 = 1.0;
/// The farthest that a new free block's middle is from the aimed point: across a cell, and the slack.
const PLACING_RANGE: f32 = 1.8 + SLACK;

/// Judges one guest.
#[derive(Debug)]
pub(crate) struct Judge {
    host: Host,
    rules: Rules,
    /// The tick by which every edit off the grid has been earned.
    paid_until: u32,
}

impl Judge {
    pub fn new() -> Result<Self> {
        let mut rules = Rules::default();
        (rules.line_of_sight, rules.position_slack) = (true, SLACK);
        Ok(Self { host: Host::new(rules)?, rules, paid_until: 0 })
    }

    /// Makes or refuses an edit on the grid, once the guest has walked the tick that it came with.
    pub fn judge(&mut self, game: &mut Game, who: usize, tick: u32, request: Request) -> Result<Reply> {
        let (player, edit) = (&game.players[who], request.edit);
        self.host.observe(tick, player.eyes());
        let refusal = match edit {
            _ if player.is_caught => Some(Refusal::Tick),
            Edit::Place(_, voxel) if !game.is_in_hand(who, voxel) => Some(Refusal::Unplaceable),
            Edit::Dig(cell) if game.land.voxel(cell) == game.land.palette.bedrock => Some(Refusal::Missing),
            _ if !game.is_within_land(edit) => Some(Refusal::Outside),
            _ => None,
        };
        let (what, aim) = (game.outcome_of(edit), player.aim);
        let reply = match refusal {
            Some(refusal) => Reply::new(request.id, Err(refusal)),
            None => self.host.judge_along(&mut game.world, game.land.voxels, &request, aim)?,
        };
        match &reply.outcome {
            Ok(changes) => {
                changes.iter().try_for_each(|change| game.land.follow_engine(&game.world, change.cell))?;
                game.count_edit(who, edit);
                game.announce_deed(who, middle(edit.cell()), what);
            }
            Err(_) => game.players[who].tally.edits_refused += 1,
        }
        Ok(reply)
    }

    /// Makes an edit off the grid, or tells the guest what is really there.
    pub fn judge_free(&mut self, game: &mut Game, who: usize, tick: u32, edit: FreeEdit) -> Result<()> {
        let paid_until = self.paid_until.max(tick) + self.rules.ticks_per_edit;
        let refusal = if paid_until - tick > self.rules.ticks_per_edit * self.rules.burst {
            Some(Refusal::Rate)
        } else {
            game.refusal_off_grid(who, edit)?
        };
        let Some(refusal) = refusal else {
            self.paid_until = paid_until;
            return game.edit_free(who, edit);
        };
        let (FreeEdit::Place(id, ..) | FreeEdit::Dig(id) | FreeEdit::Open(id) | FreeEdit::Close(id)) = edit;
        for id in id.pair().into_iter().chain(game.free_pieces(id).iter().map(|piece| piece.id)) {
            let there = game.free_blocks().iter().find(|block| block.id == id).map(|block| (block.pose, block.voxel));
            game.spread(News::FreeBlock(id, there), None);
        }
        game.players[who].tally.edits_refused += 1;
        game.tell(who, format!("The host refused: {refusal}"));
        Ok(())
    }
}

impl Game {
    fn is_in_hand(&self, who: usize, voxel: Voxel) -> bool {
        matches!(self.held_by(&self.players[who]), Item::Block(held) if held.same_block(voxel))
    }

    fn refusal_off_grid(&self, who: usize, edit: FreeEdit) -> Result<Option<Refusal>> {
        let player = &self.players[who];
        let Some(aimed) = self.pick(player.eyes(), player.aim, REACH + SLACK)? else { return Ok(Some(Refusal::Reach)) };
        let is_picked = |id| matches!(aimed.picked, Picked::Free(index) if self.free_blocks()[index].id == id);
        Ok(match edit {
            _ if player.is_caught => Some(Refusal::Tick),
            FreeEdit::Place(id, voxel, pose) => {
                let is_new =
                    id.placer == player.id && !self.free_blocks().iter().any(|old| id.pair().contains(&old.id));
                let is_near = pose.position.distance(aimed.point) <= PLACING_RANGE;
                if !(is_new && self.is_in_hand(who, voxel) && pose.rotation.is_normalized()) {
                    Some(Refusal::Unplaceable)
                } else if !is_near {
                    Some(Refusal::Reach)
                } else {
                    (!self.has_room_off_grid(voxel, pose)?).then_some(Refusal::Overlap)
                }
            }
            FreeEdit::Dig(id) => (!is_picked(id)).then_some(Refusal::Hidden),
            FreeEdit::Open(id) | FreeEdit::Close(id) => {
                (!(is_picked(id) && self.opens(aimed.voxel))).then_some(Refusal::Missing)
            }
        })
    }
}
