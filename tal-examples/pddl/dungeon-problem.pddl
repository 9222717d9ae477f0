(define (problem reach-the-vault)
  (:domain dungeon)
  (:objects yard hall vault - room
            brass - key
            brand - torch)
  (:init (door yard hall) (door hall yard) (door hall vault) (door vault hall)
         (sunny yard) (sunny hall) (locked vault) (fits brass vault)
         (at yard) (lies brand yard) (lies brass hall)
         (= (total-cost) 0))
  (:goal (at vault))
  (:metric minimize (total-cost)))
