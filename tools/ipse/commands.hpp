#pragma once

#include "request.hpp"

namespace ipse::cli {

// With a store.
Status enrol(const Request& request, const Output& output);
Status enrol_dataset(const Request& request, const Output& output);
Status verify(const Request& request, const Output& output);
Status identify(const Request& request, const Output& output);
Status monitor(const Request& request, const Output& output);
Status challenge(const Request& request, const Output& output);
Status list(const Request& request, const Output& output);
Status remove(const Request& request, const Output& output);
Status renew(const Request& request, const Output& output);
Status unlock(const Request& request, const Output& output);
Status audit(const Request& request, const Output& output);
Status export_people(const Request& request, const Output& output);
Status import_people(const Request& request, const Output& output);

// Keys.
Status list_keys(const Request& request, const Output& output);
Status create_keys(const Request& request, const Output& output);
Status rotate_keys(const Request& request, const Output& output);
Status revoke_key(const Request& request, const Output& output);
Status change_passphrase(const Request& request, const Output& output);
Status bundle_keys(const Request& request, const Output& output);
Status public_keys(const Request& request, const Output& output);
Status add_station(const Request& request, const Output& output);

// Encrypted matching.
Status encrypted_keys(const Request& request, const Output& output);
Status encrypted_enrol(const Request& request, const Output& output);
Status encrypted_ask(const Request& request, const Output& output);
Status encrypted_answer(const Request& request, const Output& output);
Status encrypted_decide(const Request& request, const Output& output);

// Single stages.
Status inspect(const Request& request, const Output& output);
Status encode(const Request& request, const Output& output);
Status compare(const Request& request, const Output& output);

// Models and data sets.
Status list_models(const Request& request, const Output& output);
Status fetch_models(const Request& request, const Output& output);
Status evaluate(const Request& request, const Output& output);
Status takeovers(const Request& request, const Output& output);
Status leakage(const Request& request, const Output& output);
Status calibrate(const Request& request, const Output& output);
Status fuse(const Request& request, const Output& output);

/// Names the first few on standard error.
void warn_of(const std::vector<std::string>& unusable);

// These need LibTorch.
Status train(const Request& request, const Output& output);
Status perturb(const Request& request, const Output& output);

}  // namespace ipse::cli
