; Rooms, locked doors and keys. A torch lights every room next to the one that it is dropped in.
(define (domain dungeon)
  (:requirements :adl :derived-predicates :action-costs)
  (:types room item - object
          key torch - item)
  (:predicates (door ?from ?to - room) (fits ?k - key ?r - room) (sunny ?r - room)
               (at ?r - room) (locked ?r - room) (lies ?i - item ?r - room) (carried ?i - item)
               (lit ?r - room))
  (:functions (total-cost))

  (:derived (lit ?r - room)
    (or (sunny ?r)
        (exists (?t - torch ?near - room) (and (lies ?t ?near) (door ?near ?r)))))

  (:action walk
    :parameters (?from ?to - room)
    :precondition (and (at ?from) (door ?from ?to) (lit ?to) (not (locked ?to)))
    :effect (and (not (at ?from)) (at ?to) (increase (total-cost) 2)))

  (:action take
    :parameters (?i - item ?r - room)
    :precondition (and (at ?r) (lies ?i ?r))
    :effect (and (not (lies ?i ?r)) (carried ?i) (increase (total-cost) 1)))

  (:action drop
    :parameters (?i - item ?r - room)
    :precondition (and (at ?r) (carried ?i))
    :effect (and (lies ?i ?r) (not (carried ?i)) (increase (total-cost) 1)))

  (:action unlock
    :parameters (?k - key ?from ?to - room)
    :precondition (and (at ?from) (door ?from ?to) (carried ?k) (fits ?k ?to))
    :effect (and (not (locked ?to)) (increase (total-cost) 1))))
