; A domain and its problem in one file, with numbers: a brewer must scrape two crowns together.
(define (domain brewery)
  (:requirements :numeric-fluents :negative-preconditions)
  (:predicates (in-town))
  (:functions (herbs) (potions) (crowns))

  (:action gather :precondition (not (in-town)) :effect (increase (herbs) 2))
  (:action brew :precondition (>= (herbs) 3) :effect (and (decrease (herbs) 3) (increase (potions) 1)))
  (:action go-to-town :precondition (not (in-town)) :effect (in-town))
  (:action sell
    :precondition (and (in-town) (>= (potions) 1))
    :effect (and (decrease (potions) 1) (increase (crowns) 0.7))))

(define (problem pay-the-rent)
  (:domain brewery)
  (:init (= (herbs) 0) (= (potions) 0) (= (crowns) 0.6))
  (:goal (>= (crowns) 2)))
