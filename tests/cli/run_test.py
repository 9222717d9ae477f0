"""`hence run`: what is printed, and whether the goal holds in the world."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HENCE = os.environ["HENCE"]
EXAMPLES = Path("tal-examples").resolve()
LUMBER = "lumber.tal"
SMITH = """(= (value t-now (agent-owner object-axe)) agent-smith)
           (= (value t-now (location agent-smith)) (loc 4 2))"""
DUNGEON = "pddl/dungeon-domain.pddl pddl/dungeon-problem.pddl"
VILLAGE = ("village/village.tal", "village/villagers.tal")
HALL = f'(map "{EXAMPLES}/routes/hall.map" "{EXAMPLES}/routes/drawbridges.overlay" :position (at agent-self)'


class Running(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def files(self, name: str, given: str) -> list[Path]:
        """The examples that are named, or a file with the text that is given."""
        if given and "(" not in given:
            return [EXAMPLES / example for example in given.split()]
        (self.folder / name).write_text(given)
        return [self.folder / name]

    def run_in(self, theory: str, world: str, *options: str, code: int | None = 0, typed: str = "") -> str:
        done = subprocess.run([HENCE, "run", *self.files("theory.tal", theory),
                               "--world", *self.files("world.tal", world), "--time-limit", "30", *options],
                              input=typed, capture_output=True, text=True, timeout=60)
        self.assertIn(done.returncode, (0, 1) if code is None else (code,), done.stdout + done.stderr)
        self.code = done.returncode
        return done.stderr if code == 2 else done.stdout

    def check_order(self, text: str, *pieces: str) -> None:
        rest = text
        for piece in pieces:
            self.assertIn(piece, rest, text)
            rest = rest[rest.index(piece) + len(piece):]


class Examples(Running):
    def test_djak_asks_again_when_the_seller_has_moved(self) -> None:
        self.check_order(self.run_in(LUMBER, "agents/seller-moves.tal"),
                         "(walk (loc 4 2))", "fails to (buy object-axe agent-smith)", "replans",
                         "learns that (= (location agent-smith) (loc 7 7))", "(walk (loc 7 7))",
                         "does (buy object-axe agent-smith)", "does chop", "djak achieves")

    def test_one_who_does_not_know_says_so_and_someone_else_is_asked(self) -> None:
        self.check_order(self.run_in(LUMBER, "agents/neighbours.tal"),
                         "keypr tells djak", "keypr does not know (location smith)",
                         "smith tells djak that (= (location smith) (loc 4 2))", "djak achieves lumber")

    def test_an_opening_goes_on_without_the_worker_that_it_lost(self) -> None:
        before, after = self.run_in("rts/frontier.rts rts/opening.rts", "agents/raid.tal").split("settler-3 is gone")
        self.assertIn("with settler-3", before)
        self.assertNotIn("settler-3", after)
        self.check_order(after, "replans", "(train-settler)", "achieves (>= archer 8)")

    def test_squads_take_turns_and_the_dice_decide(self) -> None:
        codes = set()
        for seed in range(1, 9):
            battle = self.run_in("agents/skirmish.tal", "agents/battlefield.tal", "--seed", str(seed), code=None)
            self.check_order(battle, "hoping that", "blue advances", "red begins a turn", "rolls the dice")
            self.assertIn(f"rolls the dice: {'blue' if self.code else 'red'} is destroyed", battle)
            turn = "blue"
            for _, squad, *deed in map(str.split, battle.splitlines()):
                turn = squad if deed == ["begins", "a", "turn"] else turn
                self.assertTrue(squad == turn or deed[0] not in ("skips", "shoots", "charges", "strikes"), battle)
            codes.add(self.code)
        self.assertEqual(codes, {0, 1})

    def test_the_monster_stops_dithering_between_the_drawbridges(self) -> None:
        self.check_order(self.run_in("agents/drawbridges.tal", "agents/lever.tal", code=1),
                         "(go hall east)", "(go hall west)", "gives up on (caught hero)", "achieves (alarm)")


class Worlds(Running):
    def test_values_are_filled_in_as_they_are_learned(self) -> None:
        told = self.run_in(LUMBER, SMITH)
        self.assertEqual([line.split(" does ")[1] for line in told.splitlines() if " does " in line],
                         ["(ask-value someone (agent-owner object-axe))", "(ask-value someone (location agent-smith))",
                          "(walk (loc 4 2))", "(buy object-axe agent-smith)", "(walk (loc 1 -1))", "chop"])
        self.assertEqual(told, self.run_in(LUMBER, "\ufeff" + SMITH.replace("value", "VALUE").replace("\n", "\r\n")))

    def test_the_world_and_not_the_agent_says_whether_the_goal_holds(self) -> None:
        dear = SMITH + "(initially (= (tmoney-price object-axe) 9))"
        self.assertNotIn("does chop", self.run_in(LUMBER, dear, code=1))
        chest = "(fluent trapped alive rich) (initially alive (not trapped)) (goal (and rich alive))"
        chest += "(action loot :effect rich (when trapped (not alive)))"
        self.assertIn("ends without", self.run_in(chest, "(initially trapped)", code=1))
        self.assertIn("ends up with", self.run_in("(fluent won) (closed won) (goal won)", "(initially won)"))

    def test_a_value_may_turn_out_to_be_the_agent_itself(self) -> None:
        told = self.run_in(LUMBER, "(initially (= (agent-owner object-axe) agent-self))")
        self.assertNotIn("buy", told)

    def test_what_the_world_leaves_open_cannot_be_learned_but_may_be_proved(self) -> None:
        self.assertIn("the world does not state (agent-owner object-axe)", self.run_in(LUMBER, "", code=1))
        self.assertNotIn("fails", self.run_in("budget.tal", ""))

    def test_another_agent_acts_in_the_world(self) -> None:
        self.check_order(self.run_in(LUMBER, SMITH + "(occurs agent-smith (interval 2 3) (walk (loc 9 9)))"),
                         "replans", "(walk (loc 9 9))", "chop")

    def test_a_branching_plan_follows_what_is_observed(self) -> None:
        self.assertNotIn("unlock", self.run_in("locked-door.tal", "(initially (not (locked)))"))
        for store in ("attic", "shed"):
            self.check_order(self.run_in("locked-door.tal", f"(initially (locked) (= (key-at) {store}))"),
                             f"does (take-key {store})", "unlock", "enter")

    def test_closed_facts_that_the_world_leaves_out_fit_the_theory(self) -> None:
        cups = """(fluent left right middle won) (closed left right middle won) (goal won)
                  (initially (or left right) (or (not right) middle) (or (not middle) left))
                  (action peek :effect (observe right)) (action take :precondition left (not right) :effect won)
                  (action grab :precondition right :effect won)"""
        self.assertNotIn("fails", self.run_in(cups, ""))

    def test_pddl_tasks_recover_from_disturbances_and_learn_of_missing_atoms(self) -> None:
        self.check_order(self.run_in(DUNGEON, "(at 2 (not (carried brand)) (lies brand yard))"),
                         "replans", "(walk hall yard)", "achieves (at vault)")
        self.assertEqual(self.run_in(DUNGEON, "(not (door yard hall))", code=1).count("fails"), 1)

    def test_actions_take_as_long_as_the_world_says(self) -> None:
        self.assertIn("13.5  agent-self achieves", self.run_in("time/antidote.tal", ""))
        self.assertIn("14.5  agent-self achieves",
                      self.run_in("time/antidote.tal", "(initially (= (hours herbalist ford) 2))"))
        self.assertIn("taking too long", self.run_in("time/antidote.tal", "(initially (= (hours herbalist ford) 5))",
                                                     code=1))

    def test_an_action_that_always_fails_is_not_tried_for_ever(self) -> None:
        self.check_order(self.run_in(LUMBER, SMITH + "(fails chop 1)", code=1), "chop: it does not work", "gives up")

    def test_the_variables_of_a_direction_take_the_values_of_the_action(self) -> None:
        doors = """(sort room hall den) (fluent (open ?r) (seen ?r)) (closed open seen) (goal (seen den))
                   (action (enter ?from ?to - room) :precondition (= ?from hall) :effect (seen ?to))"""
        world = "(initially (open hall)) (at 5 (open den)) (waits (enter ?x ?y) (open ?y)) (fails (enter ?x ?x) 1)"
        self.assertIn("5  agent-self does (enter hall den)", self.run_in(doors, world))

    def test_a_toll_is_taken_and_seen_from_anywhere(self) -> None:
        road = """(fluent (coins ?who) - number across) (initially (= (coins agent-self) 3) (not across))
                  (action cross :precondition (>= (coins ?agent) 2) :effect across) (goal across)"""
        told = self.run_in(road, "(sees (coins ?who)) (when (> (coins ?x) 2) (decrease (coins ?x) 2))", code=1)
        self.check_order(told, "0  * (= (coins agent-self) 1)", "0  agent-self has no plan")

    def test_a_live_smith_accepts_refuses_or_abandons(self) -> None:
        theory = """(fluent (strong ?who) (awake ?who) felled (committed ?who ?action))
            (closed strong awake felled committed) (initially (strong smith) (awake smith))
            (action wake :effect (awake ?agent)) (action hire :effect (committed smith chop))
            (action chop :precondition (strong ?agent) (awake ?agent) :effect felled)"""
        cast = "(character hero :wants felled) (character smith :is (not (awake smith)) {})"
        self.check_order(self.run_in(theory, cast.format("")),
                         "smith agrees to", "hero waits for smith", "smith does wake", "does chop", "hero achieves")
        self.assertIn("smith refuses to", self.run_in(theory, cast.format("(not (strong smith))"), code=1))
        self.check_order(self.run_in(theory, cast.format("") + "(at 2 (not (strong smith)))", code=1),
                         "smith agrees to", "smith gives up on", "hero ends without")

    def test_a_hope_that_the_world_does_not_bear_out_achieves_nothing(self) -> None:
        oak = """(fluent strong felled) (initially (not felled) (or strong (not strong))) (goal felled)
                 (action chop :precondition strong :effect felled)"""
        self.check_order(self.run_in(oak, "", code=1), "hoping that", "the world does not state")
        self.assertIn("does chop", self.run_in(oak, "(initially strong)"))

    def test_mistakes_in_a_world_are_located(self) -> None:
        for world, complaint in [("(character djak :want x)", "1:17: error: expected :is"),
                                 ("(fails (chp) 1)", "did you mean 'chop'"),
                                 ("(odds chop 1 2)", "1:7: error: expected an action with a oneof"),
                                 ("(settings :patiense 2)", "did you mean 'patience'"),
                                 ("(settings :patience 0)", "1:11: error: patience must be from 1"),
                                 ("(untill 5)", "1:1: error: 'untill' is not a direction; did you mean 'until'"),
                                 ("(charcter djak :helps 2)", "did you mean 'character'"),
                                 ("(fails (walk) 1)", "1:8: error: expected (walk ?"),
                                 ("(occurs ann (interval 1 2) (wlak home))", "did you mean 'walk'"),
                                 ("(when true (= (location ?who) home))", "the condition gives ?who no value"),
                                 ("(fails chop 2)", "1:13: error: expected a number from 0 to 1"),
                                 ("(action fly :effect (flown))", "1:1: error: a world has only facts"),
                                 ("(-> (bird ?x) (flies ?x))", "1:1: error: a world has only facts"),
                                 ('(wording (walk ?to) "go to ?place")', "the pattern has no ?place"),
                                 ("(at 3 (terrain (wall (cell 1 1))))", "there is no (map ...)"),
                                 ('(include "nowhere.tal")', "1:10: error: cannot find"),
                                 (SMITH + "(initially (= (location agent-smith) (loc 0 0)))", "contradicts")]:
            self.assertIn(complaint, self.run_in(LUMBER, world, code=2))
        self.assertIn("did you mean 'ivy'", self.run_in(*VILLAGE, "--follow", "ivyy", code=2))


class Maps(Running):
    def chase(self, more: str, code: int = 0) -> str:
        return self.run_in("routes/chase.tal", f"""{HALL} :walk (walk ?to) ?to :time (way-to ?to))
            (character monster :wants caught) {more}""", code=code)

    def test_the_map_says_how_long_a_walk_takes(self) -> None:
        self.assertIn("16  monster does seize", self.chase(""))
        self.check_order(self.chase("(at 3 (terrain (wall (cell 7 1)) (floor (cell 7 5))))"),
                         "turns back at 2 1", "22  monster does seize")

    def test_the_planner_is_told_that_a_walk_is_impossible_until_it_is_not(self) -> None:
        told = self.chase("(at 0 (terrain (wall (cell 7 1)))) (at 5 (terrain (floor (cell 7 5))))")
        self.check_order(told, "0  monster has no plan", "5  monster begins (walk player)", "21  monster does seize")

    def test_a_walk_fails_when_no_route_is_left(self) -> None:
        self.check_order(self.chase("(at 3 (terrain (wall (cell 7 1))))", code=1),
                         "fails to (walk player): there is no route from 2 1", "has no plan")

    def test_a_walker_that_keeps_being_turned_back_does_something_else(self) -> None:
        self.check_order(self.run_in("routes/chase.tal", "routes/lever.tal"),
                         "turns back", "turns back", "barred 3 times", "(walk gong)", "achieves an alarm")

    def test_a_monster_in_oil_presses_on_or_retreats(self) -> None:
        theory = """(sort place hall player dry-land) (fluent (at ?who) - place (open-way ?to - place))
            (closed open-way) (action attack :precondition (open-way player) :effect (= (at ?agent) player))
            (action retreat :effect (= (at ?agent) dry-land))"""
        world = f"""(map "{EXAMPLES}/routes/room.map" "{EXAMPLES}/routes/oil.overlay" :position (start-at)
              :walk attack player :walk retreat (not (oil)) :reachable (open-way ?to))
            (initially (= (start-at) (loc {{}} 3)))
            (character monster :needs (= (at monster) player) 2 :needs (not (= (at monster) hall)) 1
                               :is (= (at monster) hall))"""
        theory += "(fluent start-at)"
        self.assertIn("begins attack", self.run_in(theory, world.format(9)))
        self.assertIn("begins retreat", self.run_in(theory, world.format(5)))

    def test_numbered_places_need_no_overlay(self) -> None:
        world = SMITH.replace("4 2", "13 5") + f"""(initially (= (location agent-self) (loc 1 1)))
            (map "{EXAMPLES}/routes/hall.map" :position (location agent-self) :walk (walk ?to) ?to)"""
        self.check_order(self.run_in(LUMBER, world, code=1),
                         "2  agent-self begins (walk (loc 13 5))", "19  agent-self does (buy",
                         "(loc 1 -1) is not on the map")

    def test_mistakes_in_a_map_are_located(self) -> None:
        self.assertIn("2:", self.chase("(at 3 (terrain (wall (cell 70 1))))", code=2))
        self.assertIn("needs a :position and a :walk", self.run_in("routes/chase.tal", HALL + ")", code=2))


class Village(Running):
    def test_the_chronicle_has_days_hours_and_crowds(self) -> None:
        self.check_order(self.run_in(*VILLAGE, "--until", "32"),
                         "Day 1\n", "06:00  ulf and vida walk to the smithy", "07:00  * the bakery is open",
                         "ada, bram, cora and 27 others go to bed", "\n\nDay 2\n", "08:00  * the smithy is open")

    def test_the_dice_say_who_gets_the_axe(self) -> None:
        mornings = [self.run_in(*VILLAGE, "--until", "8", "--seed", str(seed)) for seed in range(6)]
        self.assertEqual({("ulf buys an axe" in told, "vida buys an axe" in told) for told in mornings},
                         {(True, False), (False, True)})

    def test_one_story_can_be_followed(self) -> None:
        story = self.run_in(*VILLAGE, "--follow", "ivy", "--until", "12")
        self.assertIn("lob tells ivy", story)
        self.assertTrue(all("ivy" in line or "*" in line for line in story.splitlines()[1:]), story)

    def test_a_person_walks_buys_steals_tells_and_asks(self) -> None:
        commands = ["buy axe smithy", "walk mill", "steal mill", "walk smithy", "ask wayland (at wayland)",
                    "ask ulf (unlatched mill)", "ask ulf (coins rook)", "tell ulf (unlatched mill)",
                    "ask ulf (unlatched mill)", "ask rook (unlatched mill)", "dance", "wait 1.5",
                    "buy lantern smithy", "look", "quit"]
        self.check_order(self.run_in(*VILLAGE, "--play", "stranger", typed="\n".join(commands)),
                         "it is not so that stranger is at the smithy", "stranger robs the till",
                         "wayland says: smithy", "ulf says: false", "ulf says: I don't know", "ulf listens",
                         "ulf says: true", "rook is not here", "'dance' is not an action",
                         "08:30  stranger buys a lantern", "stranger has 15 coins")


unittest.main()
