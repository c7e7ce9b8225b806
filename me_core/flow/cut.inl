// Scene cuts. Among a few hundred places some window of any picture matches passably, so a match
// proves little. What two pictures of one shot have, and others lack, is neighbouring windows that
// match well with the same vector.

BW_CONSTANT(kWitnessRadius, 24); // A fifth of the picture's width, or more.
BW_CONSTANT(kWitnessDistanceCost, 16);
BW_CONSTANT(kAgreementDistance, 2 * kFlowUnit);
BW_CONSTANT(kBlack, 18);         // That of limited range, with a little ringing.
BW_CONSTANT(kFullTexture, 3000); // More gives a window no more say.

// The support of a pair of one shot, in 256ths: most have over 100, the fastest action of the test
// clips 22, and unrelated pictures up to 11.
BW_CONSTANT(kLeastSupport, 16);
// A picture with less texture than this is blank, as at the end of a fade. That is a cut only if
// the other picture is at full strength.
BW_CONSTANT(kBlankTexture, 500);

// Black bars outlast a cut, and their edges match perfectly. A window is at one if a line just
// beyond one of its sides is black in both pictures.
BW_KERNEL bool is_at_bar(Team team, const LevelPair *pair, Corner window) {
    uint64_t black_sides = 0;
    for (int side = team.lane; side < 4; side += team.size) {
        const int beyond = side % 2 ? kWindowSize + 1 : -2;
        int brightest = 0;
        for (int i = 0; i < kWindowSize; ++i) {
            const int x = window.x + (side < 2 ? beyond : i);
            const int y = window.y + (side < 2 ? i : beyond);
            brightest = max_int(brightest, max_int(row8(pair->current.luma, y)[x],
                                                   row8(pair->reference.luma, y)[x]));
        }
        black_sides += brightest <= kBlack;
    }
    return team_sum(team, black_sides) > 0;
}

BW_KERNEL void hear_witness(const WitnessPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                            int column, int row) {
    (void)scratch;
    const Corner window = {column * kWindowSize, row * kWindowSize};
    const Vector whole = vector_of_scan(
        scan_window(team, &pass->pair, window, kWitnessRadius, kWitnessDistanceCost, 1),
        kWitnessRadius);
    uint64_t least = UINT64_MAX;
    for (int i = team.lane; i < 5 * 5; i += team.size) {
        const Vector near = make_vector(whole.x + (i % 5 - 2) * kFlowUnit / 2,
                                        whole.y + (i / 5 - 2) * kFlowUnit / 2);
        least = min_u64(least, (uint64_t)mismatch_of(lone_lane(), &pass->pair, window, near));
    }
    Testimony testimony;
    testimony.vector = whole;
    testimony.mismatch = (int)team_min(team, least);
    testimony.texture = texture_of(team, pass->pair.current, window);
    testimony.reference_texture = texture_of(team, pass->pair.reference, window);
    testimony.say =
        min_int(testimony.texture, kFullTexture) / (is_at_bar(team, &pass->pair, window) ? 32 : 1);
    if (team.lane == 0)
        pass->testimonies[row * pass->grid.columns + column] = testimony;
}

// In 256ths: how well a window matches, times the share of its neighbours that agree.
BW_KERNEL int support_of(const VerdictPass *pass, int column, int row) {
    const Grid grid = pass->witnesses;
    const Testimony own = pass->testimonies[row * grid.columns + column];
    int neighbours = 0;
    int agreeing = 0;
    for (int i = 0; i < 4; ++i) {
        const int x = column + neighbour_dx(i);
        const int y = row + neighbour_dy(i);
        if (x < 0 || y < 0 || x >= grid.columns || y >= grid.rows)
            continue;
        ++neighbours;
        agreeing += vector_distance(pass->testimonies[y * grid.columns + x].vector, own.vector) <=
                    kAgreementDistance;
    }
    // All of it up to a mismatch of 0.4 times the texture, and none from 0.9.
    const int quality = clamp_int(460 - 512 * own.mismatch / (own.texture + 100), 0, 256);
    return neighbours ? quality * agreeing / neighbours : quality;
}

BW_KERNEL void judge_cut(const VerdictPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                         int item_x, int item_y) {
    (void)scratch;
    (void)item_x;
    (void)item_y;
    const int count = pass->witnesses.columns * pass->witnesses.rows;
    uint64_t support = 0;
    uint64_t say = 0;
    uint64_t texture = 0;
    uint64_t reference_texture = 0;
    for (int i = team.lane; i < count; i += team.size) {
        const Testimony testimony = pass->testimonies[i];
        const uint64_t weight = (uint64_t)testimony.say;
        support += weight * (uint64_t)support_of(pass, i % pass->witnesses.columns,
                                                 i / pass->witnesses.columns);
        say += weight;
        texture += (uint64_t)testimony.texture;
        reference_texture += (uint64_t)testimony.reference_texture;
    }
    const bool unsupported = team_sum(team, support) < kLeastSupport * team_sum(team, say);
    const int ours = (int)(team_sum(team, texture) / (uint64_t)count);
    const int theirs = (int)(team_sum(team, reference_texture) / (uint64_t)count);
    if (team.lane == 0)
        *pass->is_cut = min_int(ours, theirs) < kBlankTexture
                            ? max_int(ours, theirs) >= kFullTexture
                            : unsupported;
}
