#include "extract/tracks.hpp"

#include <algorithm>
#include <map>

namespace hence {
namespace {

Term known_value(Term equation) { return equation[1].has(Op::value) ? Term() : equation[1]; }

std::vector<Track> tracks_of_stage(const Assumptions& stage, const Proof& proof, const Map<LineId, LineId>& uses) {
    Map<Term, std::size_t> order, places;
    for (const Term point : stage.points) order.emplace(point, order.size());
    std::vector<Persistence> held = stage.persistence;
    // By start, and the longest first.
    std::ranges::stable_sort(held, {}, [&](const Persistence& p) { return std::pair(order[p.from], ~order[p.to]); });
    std::vector<Track> tracks;
    for (const Persistence& next : held) {
        const auto [place, is_new] = places.try_emplace(next.fluent, tracks.size());
        if (is_new) tracks.emplace_back();
        std::vector<Stretch>& stretches = tracks[place->second].stretches;
        if (!is_new && order[next.to] <= stretches.back().last) continue;
        Stretch& stretch = stretches.emplace_back(
            Stretch{next.fluent, next.from, next.to, order[next.from], order[next.to], next.line});
        const auto use = uses.find(next.line);
        if (use == uses.end() || proof[use->second].premises.size() < 2) continue;
        stretch.first_value = known_value(proof[proof[use->second].premises[1]].formula);
        stretch.last_value = known_value(proof[use->second].formula);
    }
    return tracks;
}

}  // namespace

bool Track::is_curve() const {
    const auto is_numeric = [](const Stretch& stretch) {
        return stretch.first_value && stretch.last_value && stretch.first_value.is(Op::number) &&
               stretch.last_value.is(Op::number);
    };
    const auto differs = [&](const Stretch& stretch) { return stretch.last_value != stretches[0].first_value; };
    return !is_shared && std::ranges::all_of(stretches, is_numeric) && std::ranges::any_of(stretches, differs);
}

std::vector<std::vector<Track>> tracks_of(const Theorem& theorem) {
    const Proof& proof = theorem.proof();
    Map<LineId, LineId> uses;
    for (std::size_t i = 0; i < proof.lines.size(); ++i) {
        if (proof.lines[i].rule == Rule::persist) uses.emplace(proof.lines[i].premises[0], static_cast<LineId>(i));
    }
    std::vector<std::vector<Track>> stages;
    for (const Assumptions& stage : theorem.stages()) stages.push_back(tracks_of_stage(stage, proof, uses));
    return stages;
}

std::size_t condense(std::vector<Track>& tracks, std::size_t most) {
    if (tracks.size() <= most) return 0;
    std::vector<Track> kept;
    std::map<Term, std::vector<Stretch>> by_name;
    for (Track& track : tracks) {
        if (track.is_curve() && kept.size() < most) {
            kept.push_back(std::move(track));
        } else {
            std::ranges::copy(track.stretches, std::back_inserter(by_name[track.stretches[0].fluent.head()]));
        }
    }
    const std::size_t share =
        std::clamp<std::size_t>((most - kept.size()) / std::max<std::size_t>(by_name.size(), 1), 1, 3);
    std::size_t omitted = 0;
    for (auto& [name, stretches] : by_name) {
        // Taking the one that ends first leaves room for the most.
        std::ranges::stable_sort(stretches, {}, &Stretch::last);
        const std::size_t first = kept.size();
        for (const Stretch& stretch : stretches) {
            std::size_t row = first;
            while (row < kept.size() && kept[row].stretches.back().last >= stretch.first) ++row;
            if (row == first + share) {
                ++omitted;
                continue;
            }
            if (row == kept.size()) kept.push_back({{}, true});
            kept[row].stretches.push_back(stretch);
        }
    }
    tracks = std::move(kept);
    return omitted;
}

}  // namespace hence
