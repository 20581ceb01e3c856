/* The parts of a MassTree's work that touch a GPU. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_DEVICE_TREE_H
#define ASPHODEL_PHYSICS_GRAVITY_DEVICE_TREE_H

#include "physics/gravity/mass_tree.h"

/* Once the host has laid out the nodes. */
void device_mass_tree_build(MassTree *tree);
void device_mass_tree_free(MassTree *tree);

/* Of some ascending nodes of one level. */
void device_mass_tree_measure(MassTree *tree, const IndexList *nodes);

/* Between the host's moments and the device's. */
void device_mass_tree_get_moments(MassTree *tree, const IndexList *nodes);
void device_mass_tree_put_moments(MassTree *tree, const IndexList *nodes);

/* Finds all multipoles and points for now. */
void device_mass_tree_predict(MassTree *tree);

/* Sends the `changed` nodes, and the imports that the device lacks. */
void device_mass_tree_follow(MassTree *tree, const IndexList *changed);

#endif
